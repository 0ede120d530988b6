#include "wire/outgoing.hpp"

#include "thread/confirmation.hpp"

namespace runglass {
namespace {

bool is_content(const Part& part) {
  return part.kind == PartKind::text || part.kind == PartKind::tool || part.kind == PartKind::file;
}

bool is_outgoing(const Part& part) {
  if (is_left_out(part) || part.left_out || !is_for_branch(part)) return false;
  if (part.kind == PartKind::text) return !part.text.empty() || has_note(part);
  // Reasoning that was cut off has no signature, and providers refuse it.
  if (part.kind == PartKind::reasoning) return !part.cut_off && !part.open;
  return !part.call || is_sent(*part.call);
}

}  // namespace

RequestKind request_kind(const State& state) {
  const Run& run = state.run;
  const bool nothing_came = run.answer == nullptr || !is_shown(*run.answer);
  return run.due == RequestKind::retry && nothing_came && run.opened_by != RequestKind::none ? run.opened_by : run.due;
}

std::vector<const Part*> outgoing_parts(const Message& message, bool keeps_data) {
  std::vector<const Part*> parts;
  std::size_t with_content = 0;
  for (const Part* part : message.parts) {
    if (!is_outgoing(*part)) continue;
    parts.push_back(part);
    if (is_content(*part) || (keeps_data && part->kind == PartKind::data && message.status == MessageStatus::done))
      with_content = parts.size();
  }
  if (with_content == 0) parts.clear();
  // A step's marker, or the reasoning of an unfinished answer, is refused with no content after it.
  while (parts.size() > with_content &&
         (parts.back()->kind == PartKind::step ||
          (parts.back()->kind == PartKind::reasoning && message.status != MessageStatus::done))) {
    parts.pop_back();
  }
  return parts;
}

bool begins_step(const Part& previous, const Part& part) {
  return previous.step != part.step || previous.response != part.response;
}

Json outgoing_input(const ToolCall& call) { return tells_input(call) ? call.input.value() : Json::object(); }

std::string outgoing_arguments(const ToolCall& call) { return tells_input(call) ? call.input.source() : "{}"; }

std::string outgoing_text(const ToolCall& call, const Outcome& outcome) {
  return (call.told["spelling"].present() ? call.told["spelling"] : outcome.value).text();
}

bool is_unanswered_question(const ToolCall& call) {
  const Approval& approval = call.approval;
  return approval.asker == Approval::Asker::server && approval.delivery == Approval::Delivery::unsent &&
         approval.decision != Approval::Decision::none;
}

bool carries_answer(const State& state, const ToolCall& call) {
  const RequestKind kind = request_kind(state);
  const bool same_turn = kind == RequestKind::continuation || kind == RequestKind::retry;
  return same_turn && is_unanswered_question(call) && call.approval.decision != Approval::Decision::withdrawn &&
         !call.approval.expired;
}

Json offered_tools(const State& state) {
  Json tools = Json::array();
  for (const Json& tool : state.config.tools) {
    if (!is_offered(tool)) continue;
    Json& offered =
        tools.add(Json::Kind::object).set("name", tool.key()).set("description", tool.string("description"));
    offered.set("parameters", tool["parameters"].is_object() ? tool["parameters"]
                                                             : Json::typed("object").set("properties", Json::object()));
  }
  return tools;
}

void add_run_address(const State& state, Json& body) {
  if (!state.config.names_runs) return;
  body.set("threadId", state.config.thread_id).set("runId", state.run.id).set_number("step", state.run.answer->steps);
}

void add_other_calls(const State& state, Json& body) {
  if (state.config.names_runs) body.set("otherCalls", calls_on_other_branches(state));
}

}  // namespace runglass
