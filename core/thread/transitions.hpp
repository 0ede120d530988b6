#pragma once

#include <cstdint>
#include <span>

#include "events/status.hpp"
#include "events/transition_table.hpp"

// The lifecycles of a run and of a tool call. No status changes but through these tables.
namespace runglass {

enum class RunTrigger : std::uint8_t {
  requested,
  queued,
  content,
  tool_at_work,
  validation,
  approval_needed,
  input_needed,
  finished,
  stopped,
  failed,
  overtaken,
  reopened,
  branch_switched,
  loaded
};
inline constexpr const char* run_trigger_names[] = {
    "requested", "queued",  "content", "tool_at_work", "validation", "approval_needed", "input_needed",
    "finished",  "stopped", "failed",  "overtaken",    "reopened",   "branch_switched", "loaded"};

enum class ToolTrigger : std::uint8_t {
  started,
  approval_asked,
  input_asked,
  cut_off,
  succeeded,
  failed,
  never_ran,
  declined,
  rejoined,
  doubted
};
inline constexpr const char* tool_trigger_names[] = {"started",   "approval_asked", "input_asked", "cut_off",
                                                     "succeeded", "failed",         "never_ran",   "declined",
                                                     "rejoined",  "doubted"};

std::span<const Rule<RunStatus, RunTrigger>> run_rules();
std::span<const Rule<ToolStatus, ToolTrigger>> tool_rules();

// The same status, where the trigger does not apply.
RunStatus next_status(RunStatus status, RunTrigger trigger);
ToolStatus next_status(ToolStatus status, ToolTrigger trigger);

}  // namespace runglass
