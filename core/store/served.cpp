#include "store/served.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "events/input_json.hpp"
#include "thread/actions.hpp"
#include "thread/answer.hpp"
#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/page_tools.hpp"

namespace runglass {
namespace {

// The fields in which any protocol carries history, decisions or an address.
constexpr const char* servers_fields[] = {
    "id",    "threadId", "runId",  "step",       "messages", "input",  "history",      "message",
    "files", "trigger",  "resume", "approvalId", "decision", "reason", "conversation", "previous_response_id",
    "state", "messageId"};

// A device that is further behind than this takes nothing from what the others have read.
constexpr std::size_t unseen_bytes_max = 2048;

// How many bytes hold the text's first `units`, as JavaScript counts them.
std::size_t bytes_in(std::string_view text, std::size_t units) {
  std::size_t size = 0;
  for (std::size_t counted = 0; size < text.size(); ++size) {
    const auto byte = static_cast<unsigned char>(text[size]);
    if ((byte & 0xC0) == 0x80) continue;
    counted += byte >= 0xF0 ? 2 : 1;
    if (counted > units) break;
  }
  return size;
}

// Text that was on its way to the device when its user pressed Stop counts as having come after the Stop. `shown` has,
// by key, the length of each text that the device showed. A part that has ended may be signed, and stays whole.
void hold_unseen_text(State& state, const Json& shown) {
  for (Part* part : state.run.answer->parts) {
    if (!is_prose(part->kind) || !part->open || part->response != state.responses) continue;
    const std::size_t seen = bytes_in(part->text, shown.member(std::to_string(part->key)).count());
    if (seen == part->text.size() || part->text.size() - seen > unseen_bytes_max) continue;
    part->held = part->text.substr(seen);
    part->text.resize(seen);
    ++part->rewrites;
    state.tree.touch_fields(*part);
    state.tree.touch_place(*part);
    state.tree.touch_branch();
  }
}

}  // namespace

void equip(State& state, const storage::Equip& step) {
  Json tools = Json::object();
  for (const Json& tool : step.page) {
    Json taken = tool.pick({"description", "parameters", "runs", "undoes", "allowable"});
    // A device can run its own tool whatever the tier, so its word is taken for those alone.
    if (tool["runs"].is_true()) taken.set("risk", tool["risk"]);
    tools.put(tool.key(), std::move(taken));
  }
  for (const Json& tool : step.server) {
    const Json& offered = tools.member(tool.key());
    Json taken = tool["executes"].is_true() ? offered.pick({"undoes", "allowable"}) : offered;
    tools.put(tool.key(), std::move(taken.set("risk", tool["risk"])));
  }
  state.config.tools = std::move(tools);
  state.config.approval_mode = step.asks ? ApprovalMode::ask : ApprovalMode::automatic;
}

void relay(State& state, const storage::Relay& step) {
  Action action = read_action(step.action);
  // Such an action would move every device.
  if (type_of(action) == ActionType::switch_branch) action = action::Unusable{"switchBranch", "a device does that"};
  if (auto* const send = std::get_if<action::Send>(&action)) send->after = step.seen;
  // A device could otherwise make up the result of a tool that the server runs.
  if (auto* const respond = std::get_if<action::Respond>(&action)) respond->unasked = false;

  Message* const seen = state.tree.message_at(step.seen);
  Message& leaf = state.tree.leaf();
  const Message* const answer = state.run.answer;
  const bool goes_back = type_of(action) == ActionType::regenerate || type_of(action) == ActionType::edit ||
                         type_of(action) == ActionType::retry;
  const bool moves = goes_back && seen != nullptr && !leads_to(*seen, &leaf);
  if (moves) state.tree.show(*seen);
  // A confirmation is answered later, when the last message may be another.
  if (auto* const again = std::get_if<action::Regenerate>(&action); again != nullptr && !again->message_id) {
    again->message_id = (seen != nullptr ? *seen : leaf).id;
  }
  const bool stops_what_it_saw = type_of(action) == ActionType::stop && step.action["shown"].is_object() &&
                                 is_working(state.run) && answer != nullptr &&
                                 (seen == nullptr || leads_to(*seen, answer));
  if (stops_what_it_saw) hold_unseen_text(state, step.action["shown"]);
  perform(state, action);
  if (moves && state.run.answer == answer) state.tree.show(leaf);
}

void give_up_call(State& state, EffectId effect) {
  const auto found =
      std::ranges::find(state.awaited_calls, effect, [](const Part* part) { return part->call->effect; });
  if (effect == 0 || found == state.awaited_calls.end()) return;
  Part& part = **found;
  state.awaited_calls.erase(found);
  abandon_undo(state, part);
  if (part.call->status == ToolStatus::running) fail_run(state, page_closed);
  part.call->effect = 0;
  if (part.call->status == ToolStatus::cancelling) open_inquiry(state, *part.call);
}

void guard_requests(State& state) {
  for (Effect& effect : state.effects) {
    auto* const fetch = std::get_if<effect::Fetch>(&effect.task);
    if (fetch == nullptr) continue;
    for (const char* name : servers_fields) fetch->merge.set(name, "keep");
  }
}

void recite(State& state, const Protocol& protocol) {
  for (const Message* message : state.tree.branch()) {
    for (Part* part : message->parts) part->fields.erase("notSent");
  }
  // A protocol writes its history only as a request, so this makes one for an empty message, which is left out.
  add_answer(state, state.tree.add_message(state.tree.leaf(), Role::user, {}));
  state.run.due = RequestKind::message;
  const Json body = protocol.encode(state).body;
  emit(state, effect::Data{"messages", body[body["history"].present() ? "history"
                                            : body["input"].present() ? "input"
                                                                      : "messages"]});
}

void keep_branch(State& state, Message& reading) {
  Message* kept = &reading;
  // An answer that never came is nothing to stay for.
  while (kept->parent != nullptr && !is_shown(*kept)) kept = kept->parent;
  if (!leads_to(*kept, &state.tree.leaf())) state.tree.show(*kept);
}

void read_branch(State& state, std::string_view message_id) {
  if (Message* const message = state.tree.find_message(message_id)) state.tree.show(*message);
}

}  // namespace runglass
