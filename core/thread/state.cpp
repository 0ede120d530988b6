#include "thread/state.hpp"

#include <algorithm>
#include <utility>

#include "base/json_patch.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::size_t diagnostic_size_max = 500;

}  // namespace

void set_time(State& state, Instant page_clock) {
  state.clock_set_back = std::max(state.clock_set_back, state.now - page_clock);
  state.now = page_clock + state.clock_set_back;
}

bool advance(State& state, RunTrigger trigger) {
  const auto index = static_cast<std::size_t>(trigger);
  const RunStatus from = state.run.status;
  state.run_revised = state.tree.revision();
  const RunStatus to = state.run.status = next_status(from, trigger);
  // The log tells what happened while the conversation was open, and loading it is no part of that.
  if (to != from && !state.importing && trigger != RunTrigger::loaded) {
    state.transitions.push_back(
        {state.events, nullptr, name_of(from), name_of(to), run_trigger_names[index], state.source});
  }
  return to == run_rules()[index].to;
}

bool advance(State& state, Part& call, ToolTrigger trigger) {
  const auto index = static_cast<std::size_t>(trigger);
  const ToolStatus from = call.call->status;
  const ToolStatus to = call.call->status = next_status(from, trigger);
  if (to != from) {
    if (call.started_at != 0) call.ended_at = is_open(to) ? 0 : time_stamp(state);
    --state.calls_in[static_cast<std::size_t>(from)];
    ++state.calls_in[static_cast<std::size_t>(to)];
    state.transitions.push_back(
        {state.events, &call, name_of(from), name_of(to), tool_trigger_names[index], state.source});
  }
  state.tree.touch_fields(call);
  return to == tool_rules()[index].to;
}

void diagnose(State& state, std::string_view code, std::string_view message) {
  Json& kept = state.diagnostics;
  kept.add(Json::Kind::object).set("code", code).set("message", utf8::prefix(message, diagnostic_size_max));
  const std::size_t limit = state.config.limits.diagnostics;
  Json patch;
  patch.push(appending(kept.back()));
  if (kept.size() > limit) patch.add(Json::Kind::object).set("op", "remove").set("path", "/0");
  state.diagnostics_log.note_patch(state.tree.revision(), patch, kept);
  // Old ones go in batches, so that a flood costs the same for each.
  if (kept.size() <= 2 * limit) return;
  Json latest = Json::array();
  for (std::size_t index = kept.size() - limit; index < kept.size(); ++index) latest.push(std::move(kept.edit(index)));
  kept = std::move(latest);
}

EffectId emit(State& state, Effect::Task task) {
  state.effects.push_back({++state.last_effect, std::move(task)});
  return state.last_effect;
}

void abort_effect(State& state, EffectId id) {
  if (id != 0) state.effects.push_back({id, effect::Abort{}});
}

std::string make_id(State& state) { return concat({state.config.seed, "-", std::to_string(++state.ids_made)}); }

}  // namespace runglass
