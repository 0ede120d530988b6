#include "thread/transitions.hpp"

namespace runglass {
namespace {

namespace run {
using enum RunStatus;
using On = RunTrigger;
constexpr auto active = any_of(queued, waiting, streaming, running_tool, awaiting_approval, awaiting_input, validating);
constexpr auto at_rest = any_of(idle, done, interrupted, error);

constexpr Rule<RunStatus, RunTrigger> rules[] = {
    {On::requested, at_rest | active, waiting},
    {On::queued, any_of(waiting), queued},
    {On::content, active, streaming},
    {On::tool_at_work, active, running_tool},
    {On::validation, active, validating},
    {On::approval_needed, active, awaiting_approval},
    {On::input_needed, active, awaiting_input},
    {On::finished, active, done},
    {On::stopped, active, interrupted},
    {On::failed, active | any_of(done), error},  // An error may follow the finish.
    {On::overtaken, any_of(interrupted), done},  // Stop lost the race.
    {On::reopened, at_rest, streaming},          // The stream goes on, or was rejoined.
    {On::branch_switched, at_rest, idle},
    {On::loaded, at_rest, idle},  // The turn came from history or from a store, and is over.
};
}  // namespace run

namespace tool {
using enum ToolStatus;
using On = ToolTrigger;
constexpr auto unstarted = any_of(input_streaming, awaiting_approval, awaiting_input);
constexpr auto open = static_cast<std::uint16_t>(unstarted | any_of(running, cancelling));

constexpr Rule<ToolStatus, ToolTrigger> rules[] = {
    {On::started, unstarted, running},
    {On::approval_asked, unstarted | any_of(running), awaiting_approval},
    {On::input_asked, unstarted | any_of(running), awaiting_input},
    {On::cut_off, any_of(input_streaming, running), cancelling},
    // Evidence that a call ran outranks what was believed before, the user's own word included.
    {On::succeeded, open | any_of(failed, cancelled, rejected), completed},
    {On::failed, open | any_of(completed, cancelled), failed},
    {On::never_ran, open, cancelled},
    {On::declined, open, rejected},
    {On::rejoined, any_of(cancelling), running},
    // Another device may have approved what this one did not.
    {On::doubted, any_of(awaiting_approval, cancelled, rejected), cancelling},
};
}  // namespace tool

}  // namespace

std::span<const Rule<RunStatus, RunTrigger>> run_rules() { return run::rules; }
std::span<const Rule<ToolStatus, ToolTrigger>> tool_rules() { return tool::rules; }

RunStatus next_status(RunStatus status, RunTrigger trigger) { return follow(run_rules(), status, trigger); }
ToolStatus next_status(ToolStatus status, ToolTrigger trigger) { return follow(tool_rules(), status, trigger); }

}  // namespace runglass
