#include "thread/progress.hpp"

#include <algorithm>

#include "thread/approvals.hpp"
#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/inquiry.hpp"
#include "thread/page_tools.hpp"
#include "thread/requests.hpp"
#include "thread/sending.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// How long to wait for what may follow a finish, or for the finish that usually follows a request for approval.
constexpr Duration trailing_wait = 500;

bool lists(const Json& ids, std::string_view id) {
  return std::ranges::any_of(ids, [id](const Json& listed) { return listed.string() == id; });
}

// Between responses. False if nothing here is at work or waits for the user.
bool show_what_is_awaited(State& state) {
  bool approval = false;
  bool input = false;
  bool at_work = false;
  for (const Part* part : state.open_calls) {
    const ToolCall& call = *part->call;
    if (is_undecided(call)) (call.status == ToolStatus::awaiting_approval ? approval : input) = true;
    at_work = at_work || call.ready || (call.on_page() && (call.status == ToolStatus::running || call.held_by != 0));
  }
  if (!approval && !input && !at_work) return false;
  return advance(state, approval ? RunTrigger::approval_needed
                        : input  ? RunTrigger::input_needed
                                 : RunTrigger::tool_at_work);
}

void act_between_responses(State& state) {
  Run& run = state.run;
  for (Part* part : open_calls(state)) {
    if (part->call->ready) start_page_tool(state, *part);
  }
  if (show_what_is_awaited(state)) return;
  if (!run.owes_reply) return finish_run(state);
  if (run.automatic_steps++ < state.config.limits.automatic_steps)
    return continue_turn(state, RequestKind::continuation);
  fail_run(state,
           {"step_limit", "The agent called the page's tools more times in a row than limits.automaticSteps allows."});
}

}  // namespace

void show_progress(State& state) {
  Run& run = state.run;
  if (!is_active(run.status) || run.due != RequestKind::none) return;
  if (!run.responding()) {
    if (!show_what_is_awaited(state) && !run.owes_reply) finish_run(state);
    return;
  }
  run.details.erase("loading");
  const bool asks = awaits(state, ToolStatus::awaiting_approval);
  // An approval is as a rule followed by the end of the response, which is worth a moment's wait.
  run.more_expected_until = asks && !state.config.live_approvals ? state.now + trailing_wait : never;
  if (asks) {
    advance(state, RunTrigger::approval_needed);
  } else if (state.count(ToolStatus::running) > 0) {
    advance(state, RunTrigger::tool_at_work);
  } else {
    advance(state, run.details.is("phase", "validation") ? RunTrigger::validation : RunTrigger::content);
  }
}

void conclude_response(State& state, const Json& page_calls) {
  state.run.exchange = Exchange::over;
  state.run.more_expected_until = state.now + trailing_wait;
  for (Part* part : open_calls(state)) {
    ToolCall& call = *part->call;
    if (call.status != ToolStatus::input_streaming && call.status != ToolStatus::running) continue;
    if (!call.input_complete() && call.input.is_whole()) complete_input(state, *part, {});
    if (page_calls.is_array() && !lists(page_calls, part->id)) call.leave_to_server();
    if (!call.input_complete()) {
      settle_call(state, *part, ToolStatus::cancelled, {}, {});  // The model never finished asking.
    } else if (call.on_server()) {
      advance(state, *part, ToolTrigger::started);
    } else {
      take_page_call(state, *part);
    }
  }
  for (Part* part : answer(state).parts) {
    if (!part->open || part->cut_off) continue;
    part->open = false;
    state.tree.touch_fields(*part);
  }
}

void proceed(State& state) {
  Run& run = state.run;
  if (run.more_expected_until <= state.now) run.more_expected_until = never;
  pursue_unsettled(state);
  expire_stop(state);
  expire_approvals(state);
  if (run.more_expected_until == never && run.due == RequestKind::none) {
    if (is_active(run.status) && !run.responding()) act_between_responses(state);
    if (run.status == RunStatus::done) send_next_queued(state);
  }
  pursue_inquiries(state);
}

Instant next_deadline(const State& state) {
  Instant next = std::min({state.run.more_expected_until, state.run.listen_until, request_ready_at(state)});
  for (const UnsettledRun& run : state.unsettled) next = std::min({next, run.reply_deadline, run.repeat_at});
  for (const Part* part : state.questions) {
    if (can_expire(*part->call)) next = std::min(next, part->call->approval.expires_at + state.clock_set_back);
  }
  if (state.count(ToolStatus::cancelling) == 0) return next;
  for (const Part* part : state.open_calls) next = std::min(next, part->call->inquiry.due);
  return next;
}

bool is_settled(const State& state) { return !is_working(state.run) && state.run.more_expected_until == never; }

}  // namespace runglass
