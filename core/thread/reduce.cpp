#include "thread/reduce.hpp"

#include "base/text.hpp"
#include "thread/progress.hpp"

namespace runglass {

bool only_adds_text(const Event& event) {
  return std::holds_alternative<TextDelta>(event) || std::holds_alternative<ToolInputDelta>(event);
}

void reduce(State& state, const Event& event) {
  const RunStatus before = state.run.status;
  std::visit([&state](const auto& alternative) { apply(state, alternative); }, event);
  if (only_adds_text(event) && before > RunStatus::waiting) return;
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
