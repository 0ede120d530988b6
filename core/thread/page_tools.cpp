#include "thread/page_tools.hpp"

#include "base/json_numbers.hpp"
#include "thread/calls.hpp"
#include "thread/model_words.hpp"

namespace runglass {
namespace {

bool needs_user(const State& state, const ToolCall& call) {
  return !call.on_page() || (needs_approval(call.risk, state.config.approval_mode) &&
                             call.approval.decision != Approval::Decision::approved);
}

void ask_user(State& state, Part& part) {
  ToolCall& call = *part.call;
  call.ready = false;
  if (call.on_page()) call.approval = {.asker = Approval::Asker::page, .editable = true};
  advance(state, part, call.on_page() ? ToolTrigger::approval_asked : ToolTrigger::input_asked);
}

void refuse_input(State& state, Part& part, std::string_view reason) {
  state.run.owes_reply = true;
  settle_call(state, part, ToolStatus::failed, {}, reason);
}

effect::PageCall page_call(const ToolCall& call, bool once) {
  return {call.name, call.shown_id, call.input.value(), call.output, once};
}

void set_undo(State& state, Part& part, Undo undo, std::string_view error = {}) {
  part.call->undo = undo;
  part.fields.erase("undoError");
  part.fields.set_if_any("undoError", error);
  state.tree.touch_fields(part);
}

}  // namespace

void take_page_call(State& state, Part& part) {
  ToolCall& call = *part.call;
  if (call.ready || (call.on_page() && call.effect != 0)) return;
  if (call.on_page() && (call.input_damaged() || (call.input.is_text() && !call.text_input))) {
    return refuse_input(state, part, "The tool never ran: its arguments were not whole, valid JSON.");
  }
  if (call.on_page() && has_unsafe_number(call.input.value())) {
    return refuse_input(state, part, "The tool never ran: it would round a number this large. Pass it as a string.");
  }
  call.ready = true;
  const bool checks_first = !state.importing && state.config.tools.member(call.name)["validates"].is_true();
  if (needs_user(state, call) && !checks_first) ask_user(state, part);
}

void start_page_tool(State& state, Part& part) {
  ToolCall& call = *part.call;
  if (call.awaits(EffectType::check_input)) return;
  call.ready = needs_user(state, call);
  if (call.ready) return await_effect(state, part, effect::CheckInput{page_call(call, false)});
  await_effect(state, part, effect::RunTool{page_call(call, state.saves_first)});
  start_call(state, part, call.effect);
}

void on_input_checked(State& state, Part& part, const report::Reply& reply) {
  if (!part.call->ready) return;
  if (reply.error) return refuse_input(state, part, *reply.error);
  ask_user(state, part);
}

void on_page_tool_reply(State& state, Part& part, const report::Reply& reply) {
  ToolCall& call = *part.call;
  const bool threw = reply.error.has_value();
  part.fields.set("viewData", reply.view_data);
  if (call.status == ToolStatus::running) {
    state.run.owes_reply = true;
  } else if (reply.cancelled) {
    // A tool that got some way may say so in its own words.
    const std::string account = reply.error.value_or("");
    return settle_call(state, part, ToolStatus::cancelled, {}, account == never_ran_words ? "" : account.c_str());
  } else if (threw) {
    // A throw after the abort may be the abort itself, which says nothing of what was done by then.
    if (call.status == ToolStatus::cancelling) call.inquiry.due = state.now;
    return;
  }
  settle_call(state, part, threw ? ToolStatus::failed : ToolStatus::completed, reply.value, reply.error.value_or(""));
}

bool can_undo(const State& state, const ToolCall& call) {
  const bool has_result = call.status == ToolStatus::completed && !call.resolved_by_user();
  return has_result && call.risk == Risk::reversible && (call.undo == Undo::none || call.undo == Undo::failed) &&
         state.config.tools.member(call.name)["undoes"].is_true();
}

const char* start_undo(State& state, std::string_view shown_id) {
  Part* const part = state.tree.find_shown_call(shown_id);
  if (part == nullptr || !can_undo(state, *part->call)) return "no call with that id can be undone";
  set_undo(state, *part, Undo::running);
  await_effect(state, *part, effect::UndoTool{page_call(*part->call, state.saves_first)});
  return nullptr;
}

void on_undo_reply(State& state, Part& part, const report::Reply& reply) {
  set_undo(state, part, reply.error ? Undo::failed : Undo::done, reply.error.value_or(""));
}

void abandon_undo(State& state, Part& part) {
  if (part.call && part.call->undo == Undo::running) set_undo(state, part, Undo::unknown);
}

}  // namespace runglass
