#include "store/served.hpp"

#include <algorithm>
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

}  // namespace

void equip(State& state, const storage::Equip& step) {
  Json tools = Json::object();
  for (const Json& tool : step.page) {
    Json taken = tool.pick({"description", "parameters", "runs", "undoes"});
    // A device can run its own tool whatever the tier, so its word is taken for those alone.
    if (tool["runs"].is_true()) taken.set("risk", tool["risk"]);
    tools.put(tool.key(), std::move(taken));
  }
  for (const Json& tool : step.server) {
    const Json& offered = tools.member(tool.key());
    Json taken = tool["executes"].is_true() ? offered.pick({"undoes"}) : offered;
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

  Message* const seen = state.tree.message_at(step.seen);
  Message& leaf = state.tree.leaf();
  const Message* const answer = state.run.answer;
  const bool goes_back = type_of(action) == ActionType::regenerate || type_of(action) == ActionType::edit;
  const bool moves = goes_back && seen != nullptr && !leads_to(*seen, &leaf);
  if (moves) state.tree.show(*seen);
  // A confirmation is answered later, when the last message may be another.
  if (auto* const again = std::get_if<action::Regenerate>(&action); again != nullptr && !again->message_id) {
    again->message_id = (seen != nullptr ? *seen : leaf).id;
  }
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
  // A protocol writes its history only as a request, so this makes one for a last message, and takes that out again.
  Message& prompt = state.tree.add_message(state.tree.leaf(), Role::user, {});
  state.tree.add_part(prompt, PartKind::text, {}).text = ".";
  add_answer(state, prompt);
  state.run.due = RequestKind::message;
  const Json body = protocol.encode(state).body;
  Json messages = body["history"];
  if (!messages.present()) {
    messages = body[body["input"].present() ? "input" : "messages"];
    const std::size_t last = messages.size() - 1;
    // A protocol may have joined it to a message of the user's just before.
    if (const std::size_t blocks = messages.at(last)["content"].size(); blocks > 1) {
      messages.edit(last).ensure("content", Json::Kind::array).remove(blocks - 1);
    } else {
      messages.remove(last);
    }
  }
  emit(state, effect::Data{"messages", std::move(messages)});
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
