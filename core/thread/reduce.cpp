#include "thread/reduce.hpp"

#include "base/text.hpp"
#include "thread/calls.hpp"
#include "thread/progress.hpp"

namespace runglass {

bool only_adds_text(const Event& event) {
  return std::holds_alternative<TextDelta>(event) || std::holds_alternative<ToolInputDelta>(event);
}

void reduce(State& state, const Event& event) {
  const RunStatus before = state.run.status;
  std::visit([&state](const auto& alternative) { apply(state, alternative); }, event);
  const bool is_first = before == RunStatus::idle || before == RunStatus::queued || before == RunStatus::waiting;
  if (only_adds_text(event) && !is_first) return;
  // A call that is first heard of after the run has ended is cut off like those before it.
  if (!is_active(state.run.status) && state.count(ToolStatus::input_streaming) + state.count(ToolStatus::running) > 0) {
    for (Part* part : open_calls(state)) cut_call(state, *part);
  }
  state.run_revised = state.tree.revision();
  if (!std::holds_alternative<RunQueued>(event) && !std::holds_alternative<Irregularity>(event) &&
      !std::holds_alternative<GapChanged>(event) && !std::holds_alternative<TraceIdentified>(event)) {
    show_progress(state);
  }
}

bool tolerate(State& state, const char* what, std::string_view id) {
  apply(state, Irregularity{Irregularity::Kind::out_of_order, "out_of_order", concat({what, ": ", id})});
  return !state.config.strict;
}

}  // namespace runglass
