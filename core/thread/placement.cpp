#include "thread/placement.hpp"

#include <algorithm>
#include <span>

#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/turn.hpp"

namespace runglass {
namespace {

// A replay begins where the page last spoke: after the step of the last call that the page answered.
void rewind(State& state, Message& message) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < message.parts.size(); ++index) {
    const Part& part = *message.parts[index];
    const bool answered =
        part.call && !is_open(part.call->status) && is_offered(state.config.tools.member(part.call->name));
    const bool decided = part.call && part.call->approval.decision != Approval::Decision::none;
    const bool same_step = first > 0 && first == index && part.call;
    if (answered || decided || same_step) first = index + 1;
  }
  message.steps = first == 0 ? 0 : message.parts[first - 1]->step + 1;
  // The replay may be of a retry, or of another device's run, which does not bring the calls of earlier runs again.
  remove_parts(state, message, first, true);
  for (Part* part : std::span(message.parts).subspan(first)) {
    part->call->origin = Origin::before_replay;
    state.tree.touch_fields(*part);
  }
}

bool holds(const Message& message, std::string_view message_id) {
  return message.wire_id() == message_id ||
         std::ranges::any_of(message.parts, [&](const Part* part) { return part->origin == message_id; });
}

// After a reload, the live run may be writing the answer that history ends with.
void take_over_last_answer(State& state, std::string_view message_id) {
  Run& run = state.run;
  Message& last = *answer(state).parent;
  if (last.role != Role::assistant) return;
  const bool unfinished = last.status != MessageStatus::done;
  if (message_id.empty() ? run.started() && !unfinished : !holds(last, message_id)) return;
  if (run.started()) rewind(state, last);
  last.steps += run.answer->steps;
  if (!run.answer->trace_id.empty()) last.trace_id = run.answer->trace_id;
  run.answer = &last;
  if (!last.parts.empty()) last.parts.back()->response = state.responses;
  rejoin_lost_run(state);
}

Message& message_for(State& state, const Place& place) {
  Tree& tree = state.tree;
  if (place.role == Role::assistant) return answer(state);
  if (Message* known = tree.find_message(place.message_id)) {
    const bool being_written = known == &tree.leaf() && known->role == place.role && state.run.answer == nullptr;
    // The root never shows, so it takes a server's echo of a message that is here already.
    if (being_written) return *known;
    if (!state.importing) return tree.root();
  }
  close_answer(state, MessageStatus::done);
  state.run.answer = nullptr;
  Message& message = tree.add_message(tree.leaf(), place.role,
                                      place.message_id.empty() ? make_id(state) : std::string(place.message_id));
  message.server_id = place.message_id;
  return message;
}

}  // namespace

void identify_answer(State& state, std::string_view message_id) {
  if (Run& run = state.run; run.is_unplaced()) {
    run.opening = run.started() ? Opening::announced : Opening::awaited;
    take_over_last_answer(state, message_id);
  }
  state.tree.name_message(answer(state), message_id);
}

Part& add_part(State& state, PartKind kind, std::string_view id, const Place& place) {
  // A protocol's reasoning and activity messages are not the answer, and do not name it.
  const bool names_answer = kind == PartKind::text || kind == PartKind::tool || state.run.is_unplaced();
  if (place.role == Role::assistant && names_answer && kind != PartKind::step) identify_answer(state, place.message_id);
  Message& message = message_for(state, place);
  Part* subagent = place.subagent_id.empty() ? nullptr : state.tree.find_part(PartKind::subagent, place.subagent_id);
  Part& part =
      state.tree.add_part(message, kind, id, subagent != nullptr && subagent->message == &message ? subagent : nullptr);
  part.origin = place.message_id;
  part.response = state.responses;
  if (kind == PartKind::tool || kind == PartKind::reasoning) part.started_at = time_stamp(state);
  if (state.run.status == RunStatus::done) {
    advance(state, RunTrigger::reopened);
    set_status(state, answer(state), MessageStatus::streaming);
    // Data may trail a finish, but text or a call needs a finish of its own.
    state.run.exchange = is_models_output(kind) ? Exchange::responding : Exchange::over;
  } else if (!is_active(state.run.status) && &message == state.run.answer && message.status == MessageStatus::done) {
    set_status(state, message,
               state.run.status == RunStatus::error ? MessageStatus::error : MessageStatus::interrupted);
  }
  return part;
}

void give_way_to_replay(State& state, std::string_view id, std::string_view name) {
  Part* const part = state.tree.find_part(PartKind::tool, id);
  if (part == nullptr || part->message != state.run.answer) return;
  if (part->call->origin != Origin::before_replay || part->call->name != name) return;
  forget_call(state, *part);
  part->message = nullptr;
  state.last_streamed = nullptr;
  state.tree.sweep(*state.run.answer);
}

void remove_parts(State& state, Message& message, std::size_t first, bool keep_effects) {
  for (std::size_t index = first; index < message.parts.size(); ++index) {
    Part& part = *message.parts[index];
    if (part.call && keep_effects && part.call->status == ToolStatus::completed && part.call->risk != Risk::read)
      continue;
    if (part.call) forget_call(state, part);
    part.message = nullptr;
  }
  state.last_streamed = nullptr;
  state.tree.sweep(message);
}

}  // namespace runglass
