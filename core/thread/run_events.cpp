// Events about the run as a whole.
#include <algorithm>

#include "base/text.hpp"
#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/placement.hpp"
#include "thread/progress.hpp"
#include "thread/reduce.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

std::size_t find_check(const Json& checks, std::string_view name) {
  std::size_t index = 0;
  while (index < checks.size() && checks.at(index).string("name") != name) ++index;
  return index;
}

Json& check_named(State& state, std::string_view name) {
  Json& checks = state.run.details.ensure("checks", Json::Kind::array);
  const std::size_t index = find_check(checks, name);
  if (index == checks.size()) checks.add(Json::Kind::object).set("name", name).set("outcome", "pending");
  return checks.edit(index);
}

std::string unmet_checks(State& state, const Json& required) {
  std::string unmet;
  for (const Json& name : required) {
    const Json& check = check_named(state, name.string());
    if (check.is("outcome", "passed")) continue;
    unmet +=
        concat({unmet.empty() ? "" : ", ", name.string(), check.is("outcome", "failed") ? " failed" : " is missing"});
  }
  return unmet;
}

// The response is over, and nobody will run the calls that it left open. Says whether it had any.
bool cancel_unfinished_calls(State& state) {
  bool had_any = false;
  for (Part* part : answer(state).parts) {
    if (!part->call || part->response != state.responses) continue;
    const ToolCall& call = *part->call;
    had_any = had_any || is_open(call.status) || call.status == ToolStatus::cancelled;
    const bool unanswered = call.status == ToolStatus::input_streaming || call.status == ToolStatus::running;
    const bool may_be_at_work = call.on_page() ? call.effect != 0 : call.on_server() && call.input_complete();
    if (unanswered && !may_be_at_work) settle_call(state, *part, ToolStatus::cancelled, {}, {});
  }
  return had_any;
}

std::string why_cut_short(std::string_view reason) {
  if (reason == "length") return "The model reached its length limit before it had finished a call.";
  if (reason == "content-filter") return "The provider's content filter stopped the answer.";
  return concat({"The provider cut the answer short: ", reason, "."});
}

bool says_nothing(const Message& message) {
  return !message.incomplete && std::ranges::none_of(message.parts, [](const Part* part) {
    if (part->kind == PartKind::text) return part->text.find_first_not_of(" \t\r\n") != std::string::npos;
    return part->kind != PartKind::reasoning && is_shown(*part);
  });
}

bool begins_another_run(const State& state, const RunStarted& event) {
  const Run& run = state.run;
  if (run.responding()) return false;
  // After Stop, the stopped run's own start may still be on its way.
  if (is_frozen(state)) return run.started() && !event.merges && !run.server_live();
  return !event.merges;
}

}  // namespace

void apply(State& state, const RunStarted& event) {
  Run& run = state.run;
  if (state.importing) {
    close_answer(state, MessageStatus::done);
    run.answer = nullptr;
  } else if (begins_another_run(state, event)) {
    accept_unrequested_response(state);
  } else if (run.status == RunStatus::done) {
    rejoin_lost_run(state);
  } else if (is_active(run.status)) {
    if (run.responding() && run.started() && !event.merges &&
        !tolerate(state, "A run started inside another", event.run_id))
      return;
    run.exchange = Exchange::responding;
  }
  run.note_start();
  if (!event.run_id.empty() && !run.cancel_sent) {
    run.id = event.run_id;
    for (Part* part : open_calls(state)) {
      if (part->call->status == ToolStatus::running) part->call->run_id = run.id;
    }
  }
  if (!event.message_id.empty()) identify_answer(state, event.message_id);
}

void apply(State& state, const RunQueued& event) {
  if (advance(state, RunTrigger::queued) && !event.run_id.empty()) state.run.id = event.run_id;
}

void apply(State& state, const RunFinished& event) {
  settle_by_stream(state);
  if (is_frozen(state) && unmet_checks(state, event.required_checks).empty()) {
    return on_finish_after_stop(state, event.ending != RunFinished::Ending::cut_short);
  }
  state.run.note_server_done();
  if (!is_active(state.run.status)) {
    if (state.run.status == RunStatus::error) diagnose(state, "out_of_order", "The run finished after it had failed.");
    return;
  }
  if (!event.reason.empty()) revised_answer(state).finish_reason = event.reason;
  if (const std::string unmet = unmet_checks(state, event.required_checks); !unmet.empty()) {
    return fail_run(state, {.code = "checks_unmet",
                            .message = concat({"The run is not done: ", unmet, "."}),
                            .server = Failure::Server::all_seen});
  }
  const bool leaves_calls = event.ending != RunFinished::Ending::whole && cancel_unfinished_calls(state);
  if (leaves_calls || event.ending == RunFinished::Ending::cut_short) {
    return fail_run(state,
                    {.code = "cut_short", .message = why_cut_short(event.reason), .server = Failure::Server::all_seen});
  }
  if (!event.reason.empty() && !event.continues && says_nothing(answer(state))) {
    const char* why = event.reason == "length" ? "The model reached its length limit before it answered."
                                               : "The model gave no answer.";
    return fail_run(state, {.code = "empty_answer", .message = why, .server = Failure::Server::all_seen});
  }
  state.run.owes_reply |= event.continues;
  conclude_response(state, event.page_calls);
}

void apply(State& state, const RunCancelled& /*event*/) { on_server_cancelled(state); }

void apply(State& state, const RunFailed& event) {
  if (event.server_live) return abandon_run(state, {event.code, event.message, event.recoverable});
  const std::string_view message = event.message.empty() ? "The server reported an error." : event.message;
  // A backend that keeps its runs also reports those that it lost, whose streams are not whole.
  fail_run(state, {.code = event.code.empty() ? "server_error" : event.code,
                   .message = message,
                   .recoverable = event.recoverable,
                   .server = state.config.names_runs ? Failure::Server::over : Failure::Server::all_seen});
}

void apply(State& state, const StreamClosed& /*event*/) {
  Run& run = state.run;
  const auto is_unfinished = [&](const Part* part) {
    return part->response == state.responses &&
           (part->open || (part->call && !part->call->input_complete() && is_open(part->call->status)));
  };
  const bool unended = run.responding() || (is_frozen(state) && run.server_live());
  if (unended && std::ranges::none_of(answer(state).parts, is_unfinished)) apply(state, RunFinished{});
  if (!run.responding()) run.more_expected_until = never;
}

void apply(State& state, const PhaseChanged& event) {
  state.run.details.erase("phase");
  state.run.details.set_if_any("phase", event.name);
  for (const Json& name : event.checks) check_named(state, name.string());
}

void apply(State& state, const ActivityChanged& event) {
  if (is_active(state.run.status)) state.run.details.set("activity", event.text);
}

void apply(State& state, const ArtifactCreated& event) { state.run.details.set("lastArtifact", event.reference); }

void apply(State& state, const CheckFinished& event) {
  check_named(state, event.name).set("outcome", event.passed ? "passed" : "failed");
}

void apply(State& state, const GapChanged& event) { state.gap = event.open; }

void apply(State& state, const Irregularity& event) {
  diagnose(state, event.code, event.message);
  if (event.kind == Irregularity::Kind::note || state.importing) return;
  if (event.kind == Irregularity::Kind::lost_content) {
    revised_answer(state).incomplete = true;
    state.tree.touch_branch();
    if (state.count(ToolStatus::input_streaming) > 0) {
      for (Part* part : open_calls(state)) {
        if (!part->call->input_complete()) part->call->arguments = Arguments::arriving_with_gap;
      }
    }
  }
  if (state.config.strict) abandon_run(state, {event.code, event.message, false});
}

}  // namespace runglass
