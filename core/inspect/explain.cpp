#include "inspect/explain.hpp"

#include <utility>

#include "base/text.hpp"

namespace runglass {
namespace {

std::string_view source_in_words(std::string_view source) {
  if (source == "user") return "The user";
  if (source == "cancel reply") return "The reply to the cancel request";
  if (source == "look-up") return "A look-up";
  if (source == "page tool") return "The page's tool";
  if (source == "history") return "The stored history";
  return "The stream";
}

std::string cause_of(const Transition& step) {
  if (*step.from == 0) return "It was announced, and its arguments began to arrive.";
  const std::string_view source = step.source;
  const bool by_user = source == "user";
  const bool was_cancelling = step.from == std::string_view(name_of(ToolStatus::cancelling));
  const auto said = [source](std::string_view what) {
    return concat({source_in_words(source), " said that ", what, "."});
  };
  switch (named(tool_trigger_names, step.trigger, ToolTrigger::started)) {
    case ToolTrigger::started:
      return step.from == std::string_view(name_of(ToolStatus::awaiting_approval))
                 ? "It was approved."
                 : "Its arguments were complete, so it can have started.";
    case ToolTrigger::approval_asked: return "It needs the user's approval.";
    case ToolTrigger::input_asked: return "The response ended without its result, so the page must give one.";
    case ToolTrigger::cut_off:
      return concat({by_user ? "The user stopped the run" : "The run ended", " while it may have been at work."});
    case ToolTrigger::succeeded: return by_user && !was_cancelling ? "The user answered it." : said("it completed");
    case ToolTrigger::failed: return said("it failed");
    case ToolTrigger::never_ran:
      if (!was_cancelling) return "The run ended before it could start.";
      return step.call->call->abandoned() ? "It only reads, so it has left nothing to check."
                                          : said("it had no effect");
    case ToolTrigger::declined: return by_user ? "The user declined it." : said("it was declined");
    case ToolTrigger::rejoined: return "The run was rejoined, and it is still at work.";
    case ToolTrigger::doubted: return "It was not approved here, but another device may have approved it.";
  }
  return {};
}

// A further sentence for a call that has not ended.
std::string_view what_is_awaited(const State& state, const ToolCall& call) {
  if (call.status == ToolStatus::running) return " No result has come yet.";
  if (call.status != ToolStatus::cancelling) return {};
  if (!call.outcome_unknown()) return " The backend has yet to say what became of it.";
  return state.config.can_look_up
             ? " No look-up has settled it, so its outcome is unknown until a result comes or the user checks."
             : " The session has no `lookup`, so its outcome is unknown until a result comes or the user checks.";
}

const Part* find_call(const State& state, std::string_view which) {
  const Part* found = nullptr;
  for (const Message* message : state.tree.branch()) {
    for (const Part* part : message->parts) {
      if (part->call && (which.empty() || part->call->shown_id == which || part->call->name == which)) found = part;
    }
  }
  return found;
}

}  // namespace

Json explain_call(const State& state, std::string_view which) {
  const Part* const part = find_call(state, which);
  if (part == nullptr) return {};
  const ToolCall& call = *part->call;
  std::string cause;
  Json steps = Json::array();
  for (const Transition& step : state.transitions) {
    if (step.call != part) continue;
    cause = cause_of(step);
    Json& entry = steps.add(Json::Kind::object).set_number("event", step.event);
    entry.set_if_any("from", step.from).set("to", step.to).set("why", cause);
  }
  Json explained;
  explained.set("toolCallId", call.shown_id).set("name", call.name).set("status", name_of(call.status));
  explained.set("why", concat({cause, what_is_awaited(state, call)})).set("steps", std::move(steps));
  return explained;
}

}  // namespace runglass
