#include "view/describe.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/json_numbers.hpp"
#include "base/text.hpp"
#include "base/url_policy.hpp"
#include "thread/actions.hpp"
#include "thread/allowances.hpp"
#include "thread/approvals.hpp"
#include "thread/feedback.hpp"
#include "thread/page_tools.hpp"
#include "thread/turn.hpp"
#include "view/stop_outcome.hpp"
#include "wire/ai_sdk/tool_part.hpp"

namespace runglass {
namespace {

// Every URL that a model or a tool supplies passes the same policy as a Markdown link.
void apply_url_policy(Json& fields) {
  if (fields["url"].present() && (!fields["url"].is_string() || !SafeUrl::admit(fields.string("url"))))
    fields.erase("url");
}

bool is_empty_list(const Json& value) { return value.is_array() && value.size() == 0; }

bool found_nothing(const ToolCall& call) {
  const Json& output = call.output;
  if (call.status != ToolStatus::completed || call.resolved_by_user()) return false;
  if (is_empty_list(output)) return true;
  const bool blank = !output.has_value() || (output.is_object() && output.size() == 0) ||
                     (output.is_string() && output.string().empty());
  if (blank) return call.risk == Risk::read;
  // As in { "query": "tides", "results": [], "total": 0 }.
  const auto says_nothing = [](const Json& member) {
    return is_empty_list(member) || member.number(1) == 0 || member.key() == "query";
  };
  return output.is_object() && std::ranges::any_of(output, is_empty_list) && std::ranges::all_of(output, says_nothing);
}

Json describe_approval(const State& state, const ToolCall& call) {
  const Approval& approval = call.approval;
  Json described = approval.details;
  described.set_bool("editable", approval.editable).set_if_any("reason", approval.reason);
  described.set("requestedInput", approval.requested_input).set_if_true("expired", approval.expired);
  if (approval.decision == Approval::Decision::approved) described.set("decision", "approved");
  if (approval.decision == Approval::Decision::rejected) described.set("decision", "rejected");
  if (approval.expires_at != never) described.set_number("expiresAt", approval.expires_at);
  described.set_if_true("byAllowance", approval.allowance == Approval::Allowance::used);
  if (!is_undecided(call)) return described;
  described.set_if_true("asksAgain", approval.allowance == Approval::Allowance::passed_over);
  described.set_if_true("allowable", can_allow(state, call) && !state.allowed_tools.member(call.name).is_true());
  described.set("inputSchema", state.config.tools.member(call.name)["parameters"]);
  return described;
}

// What a card should say in place of the status, or nothing.
const char* look_of(const ToolCall& call) {
  const Approval::Decision decision = call.approval.decision;
  const bool approved = decision == Approval::Decision::approved;
  const bool decided = approved || decision == Approval::Decision::rejected;
  if (call.undo == Undo::done) return "undone";
  if (call.outcome_unknown()) return "unknown";
  if (found_nothing(call)) return "empty";
  if (call.status == ToolStatus::rejected && call.approval.requested_input.present()) return "replaced";
  if (call.approval.expired && !decided) return "expired";
  if (call.status != ToolStatus::awaiting_approval || !decided) return "";
  // Until the server has taken a denial, another device may yet have approved the call.
  return approved ? "approved" : "declining";
}

// The call among its siblings that started a sub-agent, or null.
const Part* starting_call(const State& state, const Part& subagent) {
  const Part* const call = state.tree.find_shown_call(subagent.fields.string("toolCallId"));
  return call != nullptr && call->message == subagent.message && call->subagent == subagent.subagent ? call : nullptr;
}

// Whether the call is routine, so that a view may fold it into one line with its neighbours.
bool folds(const State& state, const ToolCall& call) {
  const bool goes_well = call.status == ToolStatus::input_streaming || call.status == ToolStatus::running ||
                         call.status == ToolStatus::completed;
  const bool involves_user = call.approval.asker != Approval::Asker::nobody ||
                             call.approval.decision != Approval::Decision::none || call.resolved_by_user() ||
                             call.undo != Undo::none || can_undo(state, call);
  return goes_well && call.risk != Risk::irreversible && !involves_user;
}

void describe_call(const State& state, const ToolCall& call, Json& described) {
  const Json& declared = state.config.tools.member(call.name);
  described.set_if_any("title", declared.string("title")).set("labels", declared["labels"]);
  described.set_if_true("folds", folds(state, call));
  described.set("id", call.shown_id).set("name", call.name).set("status", name_of(call.status));
  described.set("risk", name_of(call.risk)).set("output", call.output).set_if_any("error", call.error);
  described.set_if_true("preliminary", call.preliminary).set_if_true("empty", found_nothing(call));
  described.set_if_true("outcomeUnknown", call.outcome_unknown())
      .set_if_true("resolvedByUser", call.resolved_by_user());
  described.set_if_any("look", look_of(call));
  // A page tool gets JavaScript's own numbers, which `input` shows as they are.
  if (call.input_complete() && !call.on_page() && has_long_number(call.input.value())) {
    described.set("inputText", call.input.value().dump());
  }
  if (call.approval.asker != Approval::Asker::nobody || !call.approval.reason.empty()) {
    described.set("approval", describe_approval(state, call));
  }
}

// The page's title for the call's tool, or else the stream's. Empty if it has neither.
std::string_view title_of(const State& state, const Part* part) {
  if (part == nullptr) return {};
  const std::string_view declared = state.config.tools.member(part->call->name).string("title");
  return declared.empty() ? part->fields.string("title") : declared;
}

Json with_titles(const State& state, Json calls) {
  for (std::size_t index = 0; index < calls.size(); ++index) {
    Json& call = calls.edit(index);
    call.set_if_any("title", title_of(state, state.tree.find_shown_call(call.string("id"))));
  }
  return calls;
}

Json describe_blocker(const State& state) {
  Json blocker;
  if (state.count(ToolStatus::awaiting_approval) + state.count(ToolStatus::awaiting_input) == 0) return blocker;
  for (const Part* part : state.open_calls) {
    const ToolCall& call = *part->call;
    if (!is_undecided(call)) continue;
    blocker.set("type", call.status == ToolStatus::awaiting_approval ? "approval" : "input");
    blocker.set("toolCallId", call.shown_id).set("name", call.name).set_if_any("title", title_of(state, part));
    break;
  }
  return blocker;
}

Json wire_fields(const Part& part) {
  Json wire;
  wire.set_number("key", part.key).set("type", name_of(part.kind)).set("id", part.id).set("fields", part.opaque);
  if (part.call && part.call->approval.asker == Approval::Asker::server)
    wire.set("approval", Json(part.call->approval.opaque).set("id", part.call->approval.id));
  if (part.call) wire.set("toolPart", ai_sdk::shown_tool_part(part));
  return wire;
}

// With the parts that no snapshot shows just before it or, for no part, at the end of the message.
Json describe_wire(const Message& message, const Part* part) {
  auto end = message.parts.end();
  // From the back, where a part that changes usually is.
  if (part != nullptr) end = std::find(message.parts.rbegin(), message.parts.rend(), part).base() - 1;
  auto first = end;
  while (first != message.parts.begin() && !is_shown(*first[-1])) --first;
  Json wire = part != nullptr ? wire_fields(*part) : Json().set("id", message.wire_id());
  for (; first != end; ++first) wire.ensure("unshown", Json::Kind::array).push(wire_fields(**first));
  return wire;
}

}  // namespace

Json describe_run(const State& state) {
  const Run& run = state.run;
  Json allowed = Json::array();
  for (const ActionType type : listed_actions) {
    if (is_allowed(state, type)) allowed.add(Json::Kind::string, {}, name_of(type));
  }
  Json described;
  described.set("status", name_of(run.status)).set("allowed", std::move(allowed)).set_bool("working", is_working(run));
  described.set_if_any("id", run.id).set_if_any("stop", name_of(run.stop)).set("error", run.error);
  described.set("blocker", describe_blocker(state)).merge(run.details, false);
  for (const Json& tool : state.allowed_tools) {
    Json& shown = described.ensure("allowedTools", Json::Kind::array).add(Json::Kind::object).set("name", tool.key());
    shown.set_if_any("title", state.config.tools.member(tool.key()).string("title"));
  }
  if (const Message* left = left_answer(state); left != nullptr && left->status == MessageStatus::error)
    described.set("branchError", left->error);
  if (run.answer != nullptr && !is_shown(*run.answer)) described.set("stopOutcome", describe_stop(state, *run.answer));
  if (const auto& question = state.confirmation) {
    Json& shown = described.ensure("confirmation", Json::Kind::object).set("action", name_of(question->type()));
    shown.set("messageId", question->message_id)
        .set("tools", with_titles(state, question->calls))
        .set_if_true("unsettled", question->unsettled);
  }
  return described;
}

Json describe_message(const State& state, const Message& message) {
  Json described;
  described.set("id", message.id).set("role", name_of(message.role)).set("status", name_of(message.status));
  described.set_if_any("traceId", message.trace_id).set("metadata", message.metadata);
  described.set_if_any("finishReason", message.finish_reason).set_if_true("incomplete", message.incomplete);
  if (message.created_at != 0) described.set_number("createdAt", message.created_at);
  described.set("stopOutcome", describe_stop(state, message));
  if (takes_feedback(state, message)) described.ensure("feedback", Json::Kind::object).merge(message.feedback, false);

  if (state.config.wire_fields) described.set("wire", describe_wire(message, nullptr));

  const Usage& usage = message.usage;
  if (usage.input_tokens + usage.output_tokens > 0) {
    described.ensure("usage", Json::Kind::object)
        .set_number("inputTokens", usage.input_tokens)
        .set_number("outputTokens", usage.output_tokens);
  }
  if (usage.usd > 0) described.ensure("usage", Json::Kind::object).set_number("usd", usage.usd);
  return described;
}

Json describe_part(const State& state, const Part& part) {
  Json described = part.fields;
  if (state.config.wire_fields) described.set("wire", describe_wire(*part.message, &part));
  described.set("type", name_of(part.kind));
  if (part.call) {
    describe_call(state, *part.call, described);
    described.set_if_any("undo", undo_names[static_cast<std::size_t>(part.call->undo)]);
    described.set_if_true("undoable", can_undo(state, *part.call));
  } else if (is_prose(part.kind)) {
    described.set("status", part.cut_off ? "interrupted" : part.open ? "streaming" : "done");
    for (std::size_t index = 0; index < described["citations"].size(); ++index) {
      apply_url_policy(described.ensure("citations", Json::Kind::array).edit(index));
    }
  } else {
    if (part.kind == PartKind::file) described.set_if_any("data", inline_content(part.fields.string("url")));
    if (const Part* call = part.kind == PartKind::subagent ? starting_call(state, part) : nullptr)
      described.set_number("after", call->key);
    apply_url_policy(described);
  }
  return described;
}

Json describe_queue(const State& state, std::size_t first) {
  Json queue = Json::array();
  for (const QueuedMessage& queued : std::span(state.queue).subspan(first)) {
    Json& described = queue.add(Json::Kind::object).set("id", queued.id).set("text", queued.send.text);
    described.set_number("files", static_cast<double>(queued.send.files.size())).set_bool("held", queued.held);
  }
  return queue;
}

Json describe_diagnostics(const State& state) {
  const std::size_t size = state.diagnostics.size();
  Json latest = Json::array();
  for (std::size_t index = size - std::min<std::size_t>(size, state.config.limits.diagnostics); index < size; ++index) {
    latest.push(state.diagnostics.at(index));
  }
  return latest;
}

Json describe_transitions(const State& state) {
  Json log = Json::array();
  for (const Transition& transition : state.transitions) {
    Json& entry = log.add(Json::Kind::object).set_number("event", transition.event);
    if (transition.call != nullptr) entry.set("toolCallId", transition.call->call->shown_id);
    entry.set_if_any("from", transition.from).set("to", transition.to);
    entry.set("trigger", transition.trigger).set("source", transition.source);
  }
  return log;
}

}  // namespace runglass
