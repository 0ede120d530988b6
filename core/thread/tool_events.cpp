// Events about tool calls.
#include "base/text.hpp"
#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/model_words.hpp"
#include "thread/placement.hpp"
#include "thread/reduce.hpp"
#include "thread/told.hpp"

namespace runglass {
namespace {

// Servers reuse ids, and also announce a call again once it is approved. This tells the two apart.
bool is_same_call(State& state, const Part& part, const ToolStarted& event) {
  const ToolCall& call = *part.call;
  if (part.message != state.run.answer || call.name != event.name || state.importing) return false;
  const bool same_response = part.response == state.responses;
  const bool same_step = part.step + 1 >= part.message->steps;
  if (call.origin == Origin::cancel_reply && is_frozen(state)) return true;
  // The model has been told that this outcome is unknown, so what it asks for in a later step is another call.
  if (call.status == ToolStatus::cancelling && !is_frozen(state)) return same_step;
  if (is_open(call.status)) return !same_response || same_step;
  if (same_response) return same_step && (event.implied || call.status == ToolStatus::cancelled);
  return call.status == ToolStatus::rejected && call.approval.asker == Approval::Asker::server && same_step &&
         !call.repeated;
}

Part* streaming_call(State& state, std::string_view id) {
  Part* const last = state.last_streamed;
  if (last != nullptr && last->call && std::string_view(last->id) == id) return last;
  Part* const part = state.tree.find_part(PartKind::tool, id);
  if (part != nullptr) return state.last_streamed = part;
  apply(state, Irregularity{Irregularity::Kind::lost_content, "unknown_call",
                            concat({"Arguments came for an unknown call: ", id})});
  return nullptr;
}

Part& announce_call(State& state, const ToolStarted& event) {
  Part& part = add_part(state, PartKind::tool, event.id, event.place);
  ToolCall& call = open_call(state, part, event.name);
  call.text_input = event.text_input;
  if (event.text_input) call.input.read_as_text();
  if (event.only_reads && !state.config.tools.member(event.name)["risk"].present()) call.risk = Risk::read;
  return part;
}

// History holds what the model was told of a call that had no result, as an error where the format has such a flag.
// A live result is never read for its words. False if this is the tool's own.
bool read_stored_outcome(State& state, Part& part, const ToolResult& event) {
  const std::string_view words = event.status == ToolStatus::failed ? event.error
                                 : event.unflagged                  ? event.output.string()
                                                                    : std::string_view();
  const std::optional<ToolStatus> status = status_in_words(words);
  if (!status) return false;
  if (waits_for_user(part.call->status)) std::erase(state.questions, &part);
  if (status == ToolStatus::cancelling) {
    keep_told(*part.call, {Outcome::Kind::unknown, Json::of_string(words)});
    advance(state, part, ToolTrigger::started);
    cut_call(state, part);
    return true;
  }
  if (status == ToolStatus::rejected && part.call->approval.reason.empty()) part.call->approval.reason = words;
  settle_call(state, part, *status, {}, {});
  return true;
}

void refuse_large_input(State& state) {
  abandon_run(state, {"input_too_large", "A call's arguments are larger than limits.textBytes.", false});
}

}  // namespace

void apply(State& state, const ToolStarted& event) {
  if (event.renames) {
    Part* const part = streaming_call(state, event.id);
    if (part == nullptr || part->call->input_complete()) return;
    name_call(state, *part->call, event.name);
    return state.tree.touch_fields(*part);
  }
  // A call may be the first sign of which answer a replay writes.
  if (state.run.is_unplaced() && state.run.started()) identify_answer(state, event.place.message_id);
  give_way_to_replay(state, event.id, event.name);
  Part* part = state.tree.find_part(PartKind::tool, event.id);
  if (part == nullptr || !is_same_call(state, *part, event)) {
    part = &announce_call(state, event);
  } else if (part->response != state.responses) {
    part->call->repeated = true;
  } else if (!event.implied) {
    if (!tolerate(state, "A call was started twice", event.id)) return;
    part->call->repeated = part->call->input_complete();
  }
  ToolCall& call = *part->call;
  part->fields.set_if_any("title", event.title);
  if (event.on_server) call.runner = Runner::server;
  state.last_streamed = part;
}

void apply(State& state, const ToolInputDelta& event) {
  Part* const part = streaming_call(state, event.id);
  if (part == nullptr || part->call->repeated) return;
  ToolCall& call = *part->call;
  if (call.input_complete() && !event.replaces) {
    if (!event.text.empty()) tolerate(state, "Arguments came after their end, and were skipped", event.id);
    return;
  }
  std::string_view text = event.text;
  if (event.replaces && text.starts_with(call.input.source())) {
    text.remove_prefix(call.input.source().size());
  } else if (event.replaces) {
    call.input.restart(call.text_input);
  }
  if (call.input.source().size() + text.size() > state.config.limits.text_bytes) return refuse_large_input(state);
  state.tree.touch_content(*part);
  const Limits& limits = state.config.limits;
  if (call.input.append(text, limits.json_depth, limits.json_values)) return;
  if (call.input.values_read() > limits.json_values) return refuse_many_values(state);
  abandon_run(state, {"json_too_deep", "A call's arguments are nested deeper than limits.jsonDepth.", false});
}

void apply(State& state, const ToolInputEnded& event) {
  Part* const part = streaming_call(state, event.id);
  if (part == nullptr) return;
  ToolCall& call = *part->call;
  // What the user saw and approved is what stays on the card.
  if (call.input_complete() && (call.repeated || call.approval.asker != Approval::Asker::nobody)) return;
  // A server that stops closes the calls that are open, whole or not.
  if (!is_active(state.run.status) && !event.input.present() && !call.input.is_whole()) return;
  complete_input(state, *part, event.input);
  if (call.input.source().size() > state.config.limits.text_bytes) {
    call.input.restart(false);
    call.arguments = Arguments::arriving;
    return refuse_large_input(state);
  }
  if (!call.on_page() && call.status == ToolStatus::input_streaming) advance(state, *part, ToolTrigger::started);
}

void apply(State& state, const ToolAbandoned& event) {
  Part* const part = state.tree.find_part(PartKind::tool, event.id);
  if (part == nullptr || !is_open(part->call->status)) return;
  part->call->origin = Origin::card_only;
  settle_call(state, *part, ToolStatus::cancelled, {}, {});
}

void apply(State& state, const ToolResult& event) {
  Part* part = state.tree.find_part(PartKind::tool, event.id);
  if (part == nullptr) {
    if (!tolerate(state, "A result came for an unknown call", event.id)) return;
    part = &announce_call(state, {.id = event.id, .name = "unknown_tool"});
    part->call->origin = Origin::card_only;
  }
  ToolCall& call = *part->call;
  if (state.importing ? read_stored_outcome(state, *part, event) : is_echo(call, event.output, event.error)) return;
  if (event.status == ToolStatus::running) {
    if (!is_open(call.status)) return;
    call.output = event.output;
    call.preliminary = true;
    call.runner = Runner::server;
    advance(state, *part, ToolTrigger::started);
    return;
  }
  const bool declined = call.status == ToolStatus::rejected || call.approval.decision == Approval::Decision::withdrawn;
  if (declined && !is_open(call.status) && event.may_echo_denial) return;
  const bool has_result = call.status == ToolStatus::completed || call.status == ToolStatus::failed;
  if (has_result && call.status != event.status && !call.resolved_by_user()) {
    return diagnose(state, "out_of_order", concat({"A second, different result was skipped: ", event.id}));
  }
  if (waits_for_user(call.status)) std::erase(state.questions, part);
  if (state.importing && !event.spelling.empty() && event.spelling != event.output.dump())
    call.told.set("spelling", event.spelling);
  if (event.status == ToolStatus::rejected && call.approval.reason.empty()) call.approval.reason = event.error;
  settle_call(state, *part, event.status, event.output, event.status == ToolStatus::failed ? event.error : "");
}

}  // namespace runglass
