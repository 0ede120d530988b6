#include "thread/page_tools.hpp"

#include "thread/calls.hpp"

namespace runglass {

void take_page_call(State& state, Part& part) {
  ToolCall& call = *part.call;
  if (call.ready || call.effect != 0) return;
  if (call.input_damaged || (call.input.is_text() && !call.text_input)) {
    state.run.owes_reply = true;
    return settle_call(state, part, ToolStatus::failed, {},
                       "The tool never ran: its arguments were not whole, valid JSON.");
  }
  call.ready = call.risk != Risk::irreversible || call.approval.decision == Approval::Decision::approved;
  if (call.ready) return;
  call.approval = {.asker = Approval::Asker::page, .editable = true};
  advance(state, part, ToolTrigger::approval_asked);
}

void start_page_tool(State& state, Part& part) {
  ToolCall& call = *part.call;
  call.ready = false;
  advance(state, part, ToolTrigger::started);
  Json fields;
  fields.set("name", call.name).set("toolCallId", call.shown_id).set("input", call.input.value());
  await_effect(state, part, EffectType::run_tool, std::move(fields));
}

void on_page_tool_reply(State& state, Part& part, const Json& reply) {
  ToolCall& call = *part.call;
  const bool threw = reply["error"].present();
  if (call.status == ToolStatus::running) {
    state.run.owes_reply = true;
  } else if (threw) {
    // A throw after the abort may be the abort itself, which says nothing of what was done by then.
    call.inquiry.due = state.now;
    return;
  }
  settle_call(state, part, threw ? ToolStatus::failed : ToolStatus::completed, reply["value"], reply.string("error"));
}

}  // namespace runglass
