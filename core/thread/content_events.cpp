// Events about a message, its steps, the parts that come whole, and the shared state.
#include <algorithm>

#include "base/text.hpp"
#include "thread/calls.hpp"
#include "thread/memory.hpp"
#include "thread/placement.hpp"
#include "thread/reduce.hpp"
#include "thread/told.hpp"

namespace runglass {
namespace {

// Where a protocol adds every source anew, a marker still names one by the id among its fields, unless that is its URL.
std::string_view id_of(const PartAdded& event) {
  const bool is_named = event.kind == PartKind::source && event.fields["id"] != event.fields["url"];
  return event.id.empty() && is_named ? event.fields.string("id") : event.id;
}

// Sources and sub-agents belong to one answer, while a later turn may update an activity by its id.
Part* earlier_version(State& state, const PartAdded& event, std::string_view id) {
  Part* const part = id.empty() ? nullptr : state.tree.find_part(event.kind, id);
  if (part == nullptr) return nullptr;
  const bool same_message = part->message == state.run.answer;
  return same_message || (!event.place.message_id.empty() && part->origin == event.place.message_id) ? part : nullptr;
}

// Whether `fields` name another source than the one that has their id, and do not just add to it.
bool is_other_source(const Part& source, const Json& fields) {
  return std::ranges::any_of(std::initializer_list<const char*>{"url", "title", "passage"}, [&](const char* name) {
    return source.fields[name].is_string() && fields[name].is_string() && source.fields[name] != fields[name];
  });
}

// How many of the answer's texts go on citing `earlier` once another source takes its id. Sources may follow their
// text, so the texts of a step or a response that began after `earlier` belong to the new one.
std::ptrdiff_t texts_citing(const State& state, const Part& earlier) {
  const std::vector<Part*>& parts = earlier.message->parts;
  const auto last = std::find_if(parts.rbegin(), parts.rend(), [&](const Part* part) {
    return part == &earlier || part->kind == PartKind::step || part->response != state.responses;
  });
  const bool is_same_stretch = *last == &earlier && earlier.response == state.responses;
  return std::count_if(parts.begin(), is_same_stretch ? parts.end() : last.base(), [](const Part* part) {
    return part->kind == PartKind::text && part->subagent == nullptr && is_shown(*part);
  });
}

std::size_t depth_of_subagent(const State& state, std::string_view id) {
  std::size_t depth = 0;
  for (const Part* part = state.tree.find_part(PartKind::subagent, id); part != nullptr; part = part->subagent) ++depth;
  return depth;
}

}  // namespace

void apply(State& state, const TraceIdentified& event) {
  if (!event.id.empty() && answer(state).trace_id != event.id) revised_answer(state).trace_id = event.id;
}

void apply(State& state, const MetadataMerged& event) {
  if (!event.metadata.has_value()) return;
  // In history, metadata follows the parts of its message, which may be the user's.
  Message& message = state.importing && state.run.answer == nullptr ? state.tree.leaf() : answer(state);
  state.tree.touch_fields(message);
  if (event.metadata.is_object() && message.metadata.is_object()) {
    message.metadata.merge(event.metadata, event.deep);
  } else {
    message.metadata = event.metadata;
  }
}

void apply(State& state, const UsageAdded& event) {
  Usage& usage = revised_answer(state).usage;
  usage.input_tokens += event.input_tokens;
  usage.output_tokens += event.output_tokens;
  usage.usd += event.usd;
}

void apply(State& state, const StepStarted& event) {
  ++answer(state).steps;
  add_part(state, PartKind::step, {}, {}).opaque = event.opaque;
}

void apply(State& state, const StepReset& /*event*/) {
  if (is_frozen(state)) return;
  Message& message = answer(state);
  std::size_t first = message.parts.size();
  while (first > 0 && message.parts[first - 1]->kind != PartKind::step &&
         message.parts[first - 1]->response == state.responses) {
    --first;
  }
  remove_parts(state, message, first, true);
}

void apply(State& state, const ContinueAsked& /*event*/) {
  if (state.run.answer != nullptr) ask_to_continue(*state.run.answer);
}

// A dropped text stays in view until the thread has kept something else, as it may be the only answer there is.
void apply(State& state, const MessagesDropped& event) {
  if (is_frozen(state)) return;
  Message& message = answer(state);
  bool has_kept = false;
  for (Part* part : message.parts) {
    if (part->kind != PartKind::text && !part->call) continue;
    const auto names_it = [part](const Json& id) { return id.string() == part->origin; };
    const bool dropped = std::ranges::any_of(event.ids, names_it);
    if (dropped && part->call) part->call->origin = Origin::card_only;
    part->left_out = part->left_out || (dropped && !part->call);
    has_kept = has_kept || (!dropped && !part->left_out && is_shown(*part));
  }
  bool removes = false;
  for (Part* part : message.parts) {
    // A call that nothing has answered or asked about was only a model's way to give structured output.
    const bool unanswered =
        part->call && part->call->card_only() && part->call->approval.id.empty() &&
        (part->call->status == ToolStatus::input_streaming || part->call->status == ToolStatus::running);
    if (unanswered) forget_call(state, *part);
    const bool superseded = has_kept && part->left_out && part->kind == PartKind::text;
    if (!unanswered && !superseded) continue;
    part->message = nullptr;
    removes = true;
  }
  if (!removes) return;
  state.last_streamed = nullptr;
  state.tree.sweep(message);
}

void apply(State& state, const PartAdded& event) {
  const std::string_view id = id_of(event);
  Part* part = earlier_version(state, event, id);
  // Backends number their sources anew in each response, and the earlier text must keep the source that it cited.
  Json takeover;
  if (part != nullptr && part->kind == PartKind::source && is_other_source(*part, event.fields)) {
    takeover.set_number("fromText", static_cast<double>(texts_citing(state, *part)));
  }
  if (event.id.empty() || takeover.present()) part = nullptr;
  if (part != nullptr ? event.keeps_earlier : event.only_updates) return;
  if (part == nullptr) {
    Place place = event.place;
    if (depth_of_subagent(state, place.subagent_id) >= state.config.limits.json_depth) place.subagent_id = {};
    part = &add_part(state, event.kind, id, place);
    part->fields = std::move(takeover);
  }
  part->fields.merge(event.fields, false);
  part->opaque.merge(event.opaque, false);
  if (!is_active(state.run.status) && part->kind == PartKind::subagent && part->fields.is("status", "running")) {
    part->fields.set("status", "interrupted");
  }
  state.tree.touch_fields(*part);
}

void apply(State& state, const OpaqueAttached& event) {
  Part* const part = state.tree.find_part(event.kind, event.id);
  if (part == nullptr) return;
  part->opaque.merge(event.opaque, event.deep);
  if (!state.config.wire_fields) return;
  // A view lists a part that does not show with the next that does, or else with its message.
  const std::vector<Part*>& parts = part->message->parts;
  const auto shown =
      std::find_if(std::ranges::find(parts, part), parts.end(), [](const Part* each) { return is_shown(*each); });
  state.tree.touch_fields(shown != parts.end() ? static_cast<Node&>(**shown) : *part->message);
}

void apply(State& state, const DataPatched& event) {
  Part* const part = state.tree.find_part(PartKind::data, event.id);
  const PatchStatus status = part != nullptr && part->fields["data"].present()
                                 ? patch_value(state, part->fields.edit(part->fields.find("data")), part->data_log,
                                               event.patch, state.config.limits.json_depth)
                                 : PatchStatus::invalid;
  if (status == PatchStatus::applied) return state.tree.touch_content(*part);
  if (status == PatchStatus::too_large) return refuse_more_memory(state);
  diagnose(state, "patch_failed", concat({"A patch could not be applied, and was skipped: ", event.id}));
}

void apply(State& state, const TransientData& event) { emit(state, effect::Data{std::string(event.name), event.data}); }

void apply(State& state, const StateReplaced& event) {
  state.shared = event.state;
  state.shared_log.note_replacement(state.tree.revision());
}

void apply(State& state, const StatePatched& event) {
  if (!state.shared.present()) apply(state, StateReplaced{Json::object()});
  const PatchStatus status =
      patch_value(state, state.shared, state.shared_log, event.patch, state.config.limits.json_depth);
  if (status == PatchStatus::too_large) refuse_more_memory(state);
  if (status == PatchStatus::invalid) {
    diagnose(state, "patch_failed", "A patch to the state could not be applied, and was skipped.");
  }
}

}  // namespace runglass
