#include "store/records.hpp"

#include <limits>
#include <utility>

namespace runglass {
namespace {

// The stored names of each enumeration's values, in order. The first is empty, so that value is left out of a record.
constexpr const char* asker_names[] = {"", "page", "server"};
constexpr const char* decision_names[] = {"", "approved", "rejected", "answered", "withdrawn"};
constexpr const char* delivery_names[] = {"", "posted", "received"};
constexpr const char* allowance_names[] = {"", "used", "passedOver"};
constexpr const char* request_names[] = {"", "message", "edit", "regenerate", "continuation", "retry"};
constexpr const char* standing_names[] = {"", "owed", "unaccountable", "waived"};

// Stands for an effect of the page that saved the thread, whose reply will never come here.
constexpr EffectId foreign_effect = std::numeric_limits<EffectId>::max();

// For a flag that the state has no field for. When saving, it writes `value` and returns it. When loading, it returns
// what was stored.
bool flag(Fields& field, const char* name, bool value) {
  field(name, value);
  return value;
}

// Stores an enumeration as the format has it: a flag for each value but the first, which is meant if none is set.
template <typename Enum>
void list_state(Fields& field, Enum& state, std::initializer_list<std::pair<const char*, Enum>> flags) {
  const Enum before = std::exchange(state, Enum{});
  for (const auto& [name, value] : flags) {
    if (flag(field, name, before == value)) state = value;
  }
}

void list_approval(Fields& field, Approval& approval) {
  field("asker", approval.asker, asker_names);
  field("decision", approval.decision, decision_names);
  field("delivery", approval.delivery, delivery_names);
  field("allowance", approval.allowance, allowance_names);
  field("approvalId", approval.id);
  field("editable", approval.editable);
  field("edited", approval.edited);
  field("expired", approval.expired);
  field("withheld", approval.withheld);
  field("declined", approval.declined);
  field("expiresAt", approval.expires_at, never);
  field("reason", approval.reason);
  field("requestedInput", approval.requested_input);
  field("approvalDetails", approval.details);
  field("approvalOpaque", approval.opaque);
}

void list_call(Fields& field, ToolCall& call) {
  field("shownId", call.shown_id);
  field("name", call.name);
  field("runId", call.run_id);
  field("status", call.status, tool_status_names);
  field("risk", call.risk, risk_names);
  field("undo", call.undo, undo_names);
  field("output", call.output);
  field("error", call.error);
  field("told", call.told);
  field("textInput", call.text_input);
  field("ready", call.ready);
  field("preliminary", call.preliminary);
  field("repeated", call.repeated);

  const bool complete = flag(field, "inputComplete", call.input_complete());
  const bool damaged = flag(field, "inputDamaged", call.input_damaged());
  call.arguments = damaged ? Arguments::arriving_with_gap : Arguments::arriving;
  if (complete) call.end_arguments();
  list_state(field, call.runner, {{"onPage", Runner::page}, {"onServer", Runner::server}});
  list_state(field, call.evidence,
             {{"abandoned", Evidence::not_needed},
              {"outcomeUnknown", Evidence::lacking},
              {"resolvedByUser", Evidence::users_word}});
  list_state(field, call.origin,
             {{"unannounced", Origin::cancel_reply},
              {"beforeReplay", Origin::before_replay},
              {"cardOnly", Origin::card_only}});
  // The first release left this flag on a read whose result came after all.
  if (call.abandoned() && call.status != ToolStatus::cancelled) call.evidence = Evidence::reported;

  // Only the fact that an effect was under way is stored, as its id means nothing to another page.
  const bool was_at_work = call.awaits(EffectType::run_tool);
  if (flag(field, "atWork", was_at_work) != was_at_work) {
    call.effect = was_at_work ? 0 : foreign_effect;
    call.effect_type = EffectType::run_tool;
  }
  const bool was_held = call.held_by != 0;
  if (flag(field, "held", was_held) != was_held) call.held_by = was_held ? 0 : foreign_effect;
  list_approval(field, call.approval);
}

void list_part(Fields& field, Part& part) {
  field("id", part.id);
  field("origin", part.origin);
  field("step", part.step);
  field("response", part.response);
  field("fields", part.fields);
  field("opaque", part.opaque);
  list_times(field, part);
  field("open", part.open);
  field("cutOff", part.cut_off);
  field("unsettled", part.unsettled);
  field("leftOut", part.left_out);
  field("continued", part.continued);
  field("news", part.news);
  field("newsFor", part.news_for);
  if (part.call) list_call(field, *part.call);
}

void list_message(Fields& field, Message& message) {
  field("id", message.id);
  field("serverId", message.server_id);
  field("role", message.role, role_names);
  field("status", message.status, message_status_names);
  field("traceId", message.trace_id);
  field("finishReason", message.finish_reason);
  field("metadata", message.metadata);
  field("inputTokens", message.usage.input_tokens);
  field("outputTokens", message.usage.output_tokens);
  field("usd", message.usage.usd);
  field("steps", message.steps);
  field("incomplete", message.incomplete);
  field("createdAt", message.created_at);
  field("stopConfirmed", message.stop_confirmed);
  field("error", message.error, Json::Kind::object);
  field("feedback", message.feedback);
}

}  // namespace

void list_times(Fields& field, Part& part) {
  field("startedAt", part.started_at);
  field("endedAt", part.ended_at);
}

void list_fields(Fields& field, Node& node) {
  if (node.is_message) return list_message(field, static_cast<Message&>(node));
  list_part(field, static_cast<Part&>(node));
}

void list_fields(Fields& field, State& state) {
  Run& run = state.run;
  field("status", run.status, run_status_names);
  field("stop", run.stop, stop_status_names);
  field("id", run.id);
  field("openedBy", run.opened_by, request_names);
  field("due", run.due, request_names);
  field("body", run.extra_body);
  const bool responding = flag(field, "responding", run.responding());
  const bool server_live = flag(field, "serverLive", run.server_live());
  run.exchange = responding ? Exchange::responding : server_live ? Exchange::unattended : Exchange::over;
  const bool started = flag(field, "started", run.started());
  run.opening = flag(field, "rejoined", run.is_unplaced()) ? Opening::joined : Opening::awaited;
  if (started) run.note_start();
  field("owesReply", run.owes_reply);
  field("automaticSteps", run.automatic_steps);
  field("error", run.error, Json::Kind::object);
  field("details", run.details, Json::Kind::object);
  field("connection", state.connection, connection_status_names);
  field("response", state.responses);
  field("unseenCalls", run.unseen_calls, Json::Kind::array);
  field("allowedTools", state.allowed_tools, Json::Kind::object);
  // It is stored as the page's clock has it.
  Instant retry_at = state.retry_at == 0 ? 0 : state.retry_at - state.clock_set_back;
  field("retryAt", retry_at);
  state.retry_at = retry_at == 0 ? 0 : retry_at + state.clock_set_back;
}

void list_fields(Fields& field, Confirmation& confirmation) {
  field("messageId", confirmation.message_id);
  field("tools", confirmation.calls, Json::Kind::array);
  field("unsettled", confirmation.unsettled);
}

void list_fields(Fields& field, UnsettledRun& run) {
  field("id", run.id);
  field("standing", run.standing, standing_names);
  field("heard", run.heard);
  field("passed", run.passed);
  field("cancelWanted", run.cancel_wanted);
}

}  // namespace runglass
