#include "thread/invariants.hpp"

#include <algorithm>
#include <cassert>

namespace runglass {

void check_invariants([[maybe_unused]] const State& state) {
#ifndef NDEBUG
  const Run& run = state.run;
  std::array<std::uint32_t, std::size(tool_status_names)> counted{};
  for (const Part* part : state.open_calls) {
    const ToolCall& call = *part->call;
    ++counted[static_cast<std::size_t>(call.status)];
    assert((call.held_by == 0 || is_open(call.status)) && "Only an open call waits for the store.");
    assert((!call.outcome_unknown() || call.status == ToolStatus::cancelling) && "An unknown outcome is an open one.");
  }
  for (std::size_t index = 0; index < counted.size(); ++index) {
    const auto status = static_cast<ToolStatus>(index);
    if (!is_open(status)) continue;
    assert(counted[index] == state.count(status) && "Each open call is listed once, and counted.");
    assert((is_active(run.status) || status == ToolStatus::cancelling || counted[index] == 0) &&
           "Once a run has ended, none of its tools is at work or waits.");
  }
  assert((is_active(run.status) || run.due == RequestKind::none) && "A run that has ended sends nothing.");
  assert((run.due == RequestKind::none || run.answer != nullptr) && "A request has a message for its answer.");
  assert(run.error.present() == (run.status == RunStatus::error) && "A run has an error exactly when it has failed.");
  const auto is_servers = [](const Part* part) { return part->call->approval.asker == Approval::Asker::server; };
  assert(std::ranges::all_of(state.questions, is_servers) && "Only the server's questions await delivery.");
#endif
}

}  // namespace runglass
