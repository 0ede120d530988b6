// Where a run stands, and what can be done about it.
#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "inspect/console/projections.hpp"
#include "thread/actions.hpp"
#include "thread/approvals.hpp"
#include "view/describe.hpp"

namespace runglass {
namespace {

constexpr std::size_t references_max = 20;

std::span<const RowId> latest_of(const std::vector<RowId>& rows) {
  return std::span(rows).last(std::min(rows.size(), references_max));
}

bool can_resume(const State& state) { return state.can_resume && state.run.error.is("code", "connection_lost"); }

Json allowed_actions(const State& state) {
  Json actions = Json::array();
  if (can_resume(state)) actions.push(Json::of_string("resume"));
  for (const ActionType type : {ActionType::approve, ActionType::reject, ActionType::respond,
                                ActionType::resolve_outcome, ActionType::retry, ActionType::stop}) {
    if (is_allowed(state, type)) actions.push(Json::of_string(action_type_names[static_cast<std::size_t>(type)]));
  }
  return actions;
}

// An expired question matters until the operator has stopped the run, or the run has gone on without it.
bool is_left_expired(const State& state, const Part& part) {
  return part.call->approval.expired && part.message == state.run.answer && part.response == state.responses &&
         state.run.stop == StopStatus::none;
}

// The call for whose answer the run still waits, though none can be given any more.
const Part* expired_blocker(const State& state) {
  const bool waits = state.run.status == RunStatus::awaiting_approval || state.run.status == RunStatus::awaiting_input;
  if (!waits) return nullptr;
  const auto found =
      std::ranges::find_if(state.questions, [&state](const Part* part) { return is_left_expired(state, *part); });
  return found == state.questions.end() ? nullptr : *found;
}

// Whether the run ended because the operator said no, so that a retry would only ask again.
bool ended_on_denial(const State& state) {
  if (state.run.status != RunStatus::interrupted || state.run.answer == nullptr) return false;
  const Part* last_call = nullptr;
  for (const Part* part : state.run.answer->parts) {
    if (part->call) last_call = part;
  }
  return last_call != nullptr && last_call->call->status == ToolStatus::rejected;
}

const char* next_step(const State& state) {
  if (is_allowed(state, ActionType::approve)) return "decide";
  if (is_allowed(state, ActionType::respond)) return "answer";
  // The run itself may be alive, and rejoining it repeats nothing.
  if (can_resume(state)) return "resume";
  if (is_allowed(state, ActionType::resolve_outcome)) return "checkOutcome";
  if (expired_blocker(state) != nullptr) return "stop";
  if (ended_on_denial(state)) return "none";
  if (is_allowed(state, ActionType::retry)) return "retry";
  if (state.run.status == RunStatus::error) return "startOver";
  return is_active(state.run.status) ? "wait" : "none";
}

Json blocked_by(const char* type, const ToolCall& call) {
  return Json::typed(type).set("toolCallId", call.shown_id).set("name", call.name);
}

Json blocker_of(const State& state, const Json& run) {
  if (run["blocker"].present()) return run["blocker"];
  if (state.count(ToolStatus::cancelling) > 0 && !can_resume(state)) {
    for (const Part* part : state.open_calls) {
      if (part->call->status == ToolStatus::cancelling) return blocked_by("outcome", *part->call);
    }
  }
  if (const Part* expired = expired_blocker(state)) return blocked_by("expired", *expired->call);
  return is_out_of_touch(state.connection) ? Json::typed("connection") : Json();
}

// A check that runs again is pending again. If the run is done without it, its earlier result stands.
Json checks_of(const Journal& journal) {
  const Run& run = journal.state().run;
  Json checks = Json::array();
  for (Json check : run.details["checks"]) {
    if (run.status != RunStatus::done && journal.turn().awaited_checks.contains(check.string("name")))
      check.set("outcome", "pending");
    checks.push(std::move(check));
  }
  return checks;
}

Json acceptance_of(const Run& run, const Json& checks) {
  const auto count = [&checks](const char* result) {
    return static_cast<double>(
        std::ranges::count_if(checks, [result](const Json& check) { return check.is("outcome", result); }));
  };
  const double pending = count("pending");
  const auto total = static_cast<double>(checks.size());
  const char* verdict = "passed";
  if (total == 0) {
    verdict = "none";
  } else if (count("failed") > 0) {
    verdict = "failed";
  } else if (pending > 0) {
    verdict = is_active(run.status) ? "pending" : "missing";
  }
  Json acceptance;
  acceptance.set("state", verdict).set_number("finished", total - pending).set_number("total", total);
  return acceptance.set("checks", checks);
}

// Each run of a check has a log of its own. This lists the latest run of each check, after the turn's earlier failures.
Json check_runs_of(const Journal& journal, const Json& checks) {
  const auto describe = [](std::string_view name, std::uint32_t attempt, std::string_view outcome) {
    return Json().set("name", name).set_number("attempt", attempt).set("outcome", outcome);
  };
  Json latest = Json::array();
  for (const Json& check : checks) {
    const std::uint32_t finished = journal.attempts_at(check.string("name"));
    const std::uint32_t attempt = check.is("outcome", "pending") ? finished + 1 : finished;
    latest.push(describe(check.string("name"), attempt, check.string("outcome")));
  }
  Json runs = Json::array();
  for (const RowId id : latest_of(journal.turn().failed_checks)) {
    Json failure = describe(journal.row(id).name, journal.row(id).attempt, "failed");
    if (std::ranges::find(latest, failure) == latest.end()) runs.push(std::move(failure));
  }
  for (const Json& run : latest) runs.push(run);
  return runs;
}

Json failure_of(const Run& run, const Privacy& privacy) {
  Json failure = run.error;
  if (failure.present()) failure.set("message", privacy.text(run.error.string("message")));
  return failure;
}

Json repetition_of(const Journal& journal, const Privacy& privacy) {
  Json repetition;
  if (journal.turn().repeated_call == 0) return repetition;
  const Row& row = journal.row(journal.turn().repeated_call);
  repetition.set("name", row.call->call->name).set_number("count", row.failures);
  return repetition.set_if_any("error", privacy.text(row.call->call->error));
}

const char* inbox_state(bool expired, bool parked, bool seen) {
  if (expired) return "expired";
  if (parked) return "parked";
  return seen ? "seen" : "unseen";
}

}  // namespace

Json project_status(const Journal& journal, const Privacy& privacy) {
  const State& state = journal.state();
  const Turn& turn = journal.turn();
  const Json run = describe_run(state);
  Json status = run.pick({"status", "stop", "lastArtifact"});
  status.set_if_any("phase", privacy.text(run.string("phase")));
  status.set_if_any("activity", privacy.text(run.string("activity")));
  status.set("connection", name_of(state.connection)).set("blocker", blocker_of(state, run));
  const Json checks = checks_of(journal);
  status.set("acceptance", acceptance_of(state.run, checks)).set("failure", failure_of(state.run, privacy));
  status.set("repetition", repetition_of(journal, privacy)).set("checkRuns", check_runs_of(journal, checks));
  status.set("actions", allowed_actions(state)).set("next", next_step(state));

  Json steps = Json::array();
  for (const RowId id : turn.phases)
    steps.add(Json::Kind::object).set("name", privacy.text(journal.row(id).name)).set("status", journal.row(id).status);
  Json artifacts = Json::array();
  for (const RowId id : latest_of(turn.artifacts)) {
    Json reference = Json::of_string(journal.row(id).name);
    if (std::ranges::find(artifacts, reference) == artifacts.end()) artifacts.push(std::move(reference));
  }
  if (state.run.answer != nullptr) status.set("usage", describe_message(state, *state.run.answer)["usage"]);
  return status.set("steps", std::move(steps)).set("artifacts", std::move(artifacts));
}

Json project_recovery(const Journal& journal) {
  const State& state = journal.state();
  Json recovery;
  recovery.set("connection", name_of(state.connection)).set_number("events", journal.events());
  if (journal.last_sequence() > 0) recovery.set_number("lastSequence", journal.last_sequence());
  if (is_out_of_touch(state.connection)) set_if_seen(recovery, "lastHeardAt", journal.last_event().page);
  if (const auto& early = journal.early_sequences(); !early.empty()) {
    Json& gap = recovery.ensure("gap", Json::Kind::object).set_number("from", journal.last_sequence() + 1);
    gap.set_number("to", *early.begin() - 1).set_number("held", static_cast<double>(early.size()));
  }
  return recovery.set("lastArtifact", state.run.details["lastArtifact"]).set("actions", allowed_actions(state));
}

Json project_inbox(const Journal& journal, const Privacy& privacy, const std::set<Key>& seen, Instant now,
                   Duration parked_after) {
  const State& state = journal.state();
  Json inbox = Json::array();
  const auto list = [&](const Part& part, bool expired) {
    const ToolCall& call = *part.call;
    const Row unrecorded;
    const Row& row = journal.row_of(part) != 0 ? journal.row(journal.row_of(part)) : unrecorded;
    // A stream from a file has no arrival times, so there the wait is measured up to its last event.
    const Duration waited = row.asked.page != never ? std::min(now, row.end.page) - row.asked.page
                                                    : journal.last_event().server - row.asked.server;
    Json item = project_approval(call.approval, privacy);
    item.set("toolCallId", call.shown_id).set("name", call.name);
    item.set("state", inbox_state(expired, waited >= parked_after, seen.contains(part.key)));
    item.set_if_any("input", privacy.payload("input", call.input.value()));
    set_if_seen(item, "waitedMs", waited);
    inbox.push(std::move(item));
  };
  if (state.count(ToolStatus::awaiting_approval) > 0) {
    for (const Part* part : state.open_calls) {
      const ToolCall& call = *part->call;
      if (call.status == ToolStatus::awaiting_approval && is_undecided(call))
        list(*part, call.approval.expires_at <= now);
    }
  }
  for (const Part* part : state.questions) {
    if (is_left_expired(state, *part)) list(*part, true);
  }
  return inbox;
}

}  // namespace runglass
