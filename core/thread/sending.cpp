#include "thread/sending.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "thread/approvals.hpp"
#include "thread/attachments.hpp"
#include "thread/calls.hpp"
#include "thread/confirmation.hpp"
#include "thread/ending.hpp"
#include "thread/feedback.hpp"
#include "thread/inquiry.hpp"
#include "thread/refused_history.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

const char* check_message(const State& state, std::string text, const Json& parts, bool has_files) {
  if (parts.has_value() && !parts.is_array()) return "`parts` must be a list";
  if (parts.is_array()) text.clear();
  for (const Json& item : parts) text += item.string("text");
  if (text.size() > state.config.limits.text_bytes) return "the text is larger than limits.textBytes";
  return has_files || text.find_first_not_of(" \t\r\n") != std::string::npos ? nullptr : "the message is empty";
}

// Ends a turn that is still open, so that another can begin.
void clear_the_way(State& state) {
  if (!is_active(state.run.status)) return;
  const bool waiting = waits_for_user(state.run.status);
  if (waiting) decline_all(state);
  if (waiting && !state.run.responding()) return finish_run(state);
  stop_run(state);
}

// This closes the branch's approvals. Another device may have given one, which the server has yet to say.
void leave_branch(State& state) {
  for (const Part* part : state.questions) {
    if (needs_ledger(state, *part->call)) state.run.unseen_calls.push(named_call(*part->call));
  }
  clear_the_way(state);
}

void add_text(State& state, Message& message, std::string_view text, Json fields) {
  if (text.empty()) return;
  Part& part = state.tree.add_part(message, PartKind::text, message.id);
  part.text = text;
  part.fields = std::move(fields);
  state.tree.touch_place(part);
}

// `Written` is a new message or an edit.
template <typename Written>
Message& add_user_message(State& state, Message& parent, const Written& written) {
  Message& message = state.tree.add_message(parent, Role::user, make_id(state));
  message.created_at = time_stamp(state);
  const Json& files = written.files;
  std::size_t placed = 0;
  const auto add_file = [&] { state.tree.add_part(message, PartKind::file, {}).fields = files.at(placed++); };
  if (!written.parts.is_array()) add_text(state, message, written.text, {});
  for (const Json& item : written.parts) {
    if (item["text"].is_string()) {
      add_text(state, message, item.string("text"), item.pick({"providerMetadata"}));
    } else if (placed < files.size()) {
      add_file();
    }
  }
  while (placed < files.size()) add_file();
  return message;
}

// `item` has a `label`, and `text` or the `url` and `mediaType` of an image.
void add_context(State& state, Message& message, const Json& item) {
  const bool is_text = item["text"].is_string();
  Part& part = state.tree.add_part(message, is_text ? PartKind::text : PartKind::file, {});
  part.fields = item.pick({"url", "mediaType"}).set("context", item.string("label"));
  if (is_text) part.text = concat({"[Page context: ", item.string("label"), "]\n", item.string("text")});
  state.tree.touch_place(part);
}

bool is_file(const Part* part) { return part->kind == PartKind::file; }

void submit(State& state, const action::Send& action) {
  clear_the_way(state);
  if (Message* const seen = state.tree.message_at(action.after)) state.tree.show(*seen);
  leave_out_refused(state);
  Message& message = add_user_message(state, state.tree.leaf(), action);
  message.metadata = action.metadata;
  for (const Json& item : action.context) add_context(state, message, item);
  open_turn(state, message, RequestKind::message, action.body);
}

auto next_queued(State& state) { return std::ranges::find(state.queue, false, &QueuedMessage::held); }

action::Send take(State& state, std::vector<QueuedMessage>::iterator queued) {
  action::Send action = std::move(queued->send);
  state.queue.erase(queued);
  state.queue_revised = state.tree.revision();
  return action;
}

// The files and the page's context that an edit takes over. Nothing if it removes a file that the message lacks.
std::optional<std::vector<const Part*>> parts_carried_over(const Message& original, const action::Edit& edit) {
  const std::vector<std::uint32_t>& removed = edit.removed_files;
  std::vector<const Part*> carried;
  std::uint32_t files = 0;
  for (const Part* part : original.parts) {
    if (is_context(*part) || (is_file(part) && std::ranges::count(removed, files++) == 0 && !edit.files.is_array()))
      carried.push_back(part);
  }
  const bool all_exist = std::ranges::all_of(removed, [files](std::uint32_t place) { return place < files; });
  return all_exist ? std::optional(carried) : std::nullopt;
}

Message& add_edited(State& state, const Message& original, const action::Edit& edit,
                    std::span<const Part* const> carried) {
  Message& edited = add_user_message(state, *original.parent, edit);
  edited.server_id = original.wire_id();
  if (!edit.metadata.present()) edited.metadata = original.metadata;
  if (edit.metadata.has_value()) edited.metadata = edit.metadata;
  for (const Part* part : carried) {
    Part& kept = state.tree.add_part(edited, part->kind, {});
    kept.fields = part->fields;
    kept.fields.erase("notSent");
    kept.opaque = part->opaque;
    kept.text = part->text;
    state.tree.touch_place(kept);
  }
  return edited;
}

}  // namespace

const char* send(State& state, const action::Send& action) {
  if (const char* refusal = check_message(state, action.text, action.parts, action.files.size() > 0)) return refusal;
  if (refuses_files(state, action.files)) return nullptr;
  const bool others_first = state.run.status == RunStatus::done && next_queued(state) != state.queue.end();
  if (action.interrupts || (!is_working(state.run) && !others_first)) {
    submit(state, action);
  } else {
    state.queue.push_back({make_id(state), action});
    state.queue_grown = state.tree.revision();
  }
  return nullptr;
}

const char* regenerate(State& state, const action::Regenerate& action, const Confirmation* confirmed) {
  Message* prompt = action.message_id ? state.tree.find_message(*action.message_id) : &state.tree.leaf();
  if (prompt == nullptr) return "no message has that id";
  const std::string asked_id = action.message_id.value_or(prompt->id);
  while (prompt != nullptr && prompt->role != Role::user) prompt = prompt->parent;
  if (prompt == nullptr) return "no message from the user comes before it";
  if (!may_go_back(state, *prompt, {action, asked_id}, confirmed)) return nullptr;
  leave_branch(state);
  report_regeneration(state, *prompt);
  send_again(state, *prompt);
  open_turn(state, *prompt, RequestKind::regenerate, action.body);
  return nullptr;
}

const char* edit(State& state, const action::Edit& action, const Confirmation* confirmed) {
  const Message* const prompt = state.tree.find_message(action.message_id);
  if (prompt == nullptr) return "no message has that id";
  if (prompt->role != Role::user) return "only the user's own messages can be edited";
  const auto carried = parts_carried_over(*prompt, action);
  if (!carried) return bad_removed_files;
  const bool has_files = action.files.size() > 0 || std::ranges::any_of(*carried, is_file);
  if (const char* refusal = check_message(state, action.text, action.parts, has_files)) return refusal;
  if (!may_go_back(state, *prompt, {action, action.message_id}, confirmed)) return nullptr;
  leave_branch(state);
  open_turn(state, add_edited(state, *prompt, action, *carried), RequestKind::edit, action.body);
  return nullptr;
}

const char* continue_answer(State& state) {
  if (!state.config.adds_to_answers) return "this protocol has no such request";
  Message& last = state.tree.leaf();
  if (last.parent != nullptr && last.role == Role::assistant) {
    const auto is_cut_off = [](const Part* part) { return part->call && is_open(part->call->status); };
    if (std::ranges::any_of(last.parts, is_cut_off)) return "the outcome of a call in the last answer is unknown";
    state.run.answer = &last;
    // A retry waits for every outcome, but those of earlier turns were passed when this turn began.
    const bool passes_earlier = shows_open_outcome(state) && !is_in_doubt(state);
    continue_turn(state, passes_earlier ? RequestKind::continuation : RequestKind::retry);
  } else {
    // The request names the prompt, as an edit's does, since a server may have stored it already.
    open_turn(state, last, last.role == Role::user ? RequestKind::edit : RequestKind::message, {});
  }
  return nullptr;
}

const char* take_queued(State& state, std::string_view id, bool to_send) {
  const auto queued = std::ranges::find(state.queue, id, &QueuedMessage::id);
  if (queued == state.queue.end()) return "no queued message has that id";
  if (to_send && is_working(state.run)) {
    queued->held = false;
    state.queue_revised = state.tree.revision();
  } else if (const action::Send action = take(state, queued); to_send) {
    submit(state, action);
  }
  return nullptr;
}

void send_next_queued(State& state) {
  if (const auto queued = next_queued(state); queued != state.queue.end()) submit(state, take(state, queued));
}

}  // namespace runglass
