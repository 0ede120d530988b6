#include "view/stop_outcome.hpp"

#include <algorithm>

namespace runglass {
namespace {

bool is_unsettled(const State& state, const Message& message) {
  return std::ranges::any_of(message.parts, &Part::unsettled) ||
         std::ranges::any_of(state.unsettled, [&message](const UnsettledRun& run) {
           return run.answer == &message && run.standing != UnsettledRun::Standing::harmless;
         });
}

// The list that the call belongs in. Null for one whose own card has to say what became of it.
const char* list_for(const ToolCall& call) {
  if (call.status == ToolStatus::cancelling) return "inDoubt";
  if (call.status == ToolStatus::cancelled) return "neverRan";
  const bool stands = call.status == ToolStatus::completed && call.undo != Undo::done && !call.card_only();
  return stands ? "wentThrough" : nullptr;
}

}  // namespace

Json describe_stop(const State& state, const Message& message) {
  Json stop;
  if (message.status != MessageStatus::interrupted) return stop;
  bool checking = &message == state.run.answer && state.run.stop == StopStatus::requested;
  bool unknown = false;
  bool untouched = message.stop_confirmed && !is_unsettled(state, message);
  for (const Part* part : message.parts) {
    if (!part->call || part->call->risk == Risk::read) continue;
    const ToolCall& call = *part->call;
    if (call.approval.decision == Approval::Decision::answered) continue;
    if (const char* list = list_for(call)) stop.ensure(list, Json::Kind::array).push(Json::of_number(part->key));
    if (call.status == ToolStatus::cancelling) (call.outcome_unknown() ? unknown : checking) = true;
    untouched = untouched && !may_have_run(call);
  }
  const char* verdict = untouched ? "nothing_happened" : "stopped";
  if (stop["wentThrough"].present()) verdict = "went_through";
  if (checking) verdict = "checking";
  if (unknown) verdict = "unknown";
  stop.set("verdict", verdict);
  return stop;
}

}  // namespace runglass
