// Where a run stands, and what can be done about it.
#include <algorithm>
#include <span>
#include <utility>

#include "inspect/console/projections.hpp"
#include "thread/actions.hpp"
#include "thread/approvals.hpp"
#include "view/describe.hpp"

namespace runglass {
namespace {

constexpr std::size_t artifacts_max = 20;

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

const char* next_step(const State& state) {
  if (is_allowed(state, ActionType::approve)) return "decide";
  if (is_allowed(state, ActionType::respond)) return "answer";
  // The run itself may be alive, and rejoining it repeats nothing.
  if (can_resume(state)) return "resume";
  if (is_allowed(state, ActionType::resolve_outcome)) return "checkOutcome";
  if (is_allowed(state, ActionType::retry)) return "retry";
  if (state.run.status == RunStatus::error) return "startOver";
  return is_active(state.run.status) ? "wait" : "none";
}

Json blocker_of(const State& state, const Json& run) {
  if (run["blocker"].present()) return run["blocker"];
  if (state.count(ToolStatus::cancelling) > 0 && !can_resume(state)) {
    for (const Part* part : state.open_calls) {
      const ToolCall& call = *part->call;
      if (call.status == ToolStatus::cancelling)
        return Json::typed("outcome").set("toolCallId", call.shown_id).set("name", call.name);
    }
  }
  return is_out_of_touch(state.connection) ? Json::typed("connection") : Json();
}

Json acceptance_of(const Run& run) {
  const Json& checks = run.details["checks"];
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
  return acceptance.set("checks", checks.present() ? checks : Json::array());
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
  status.set("acceptance", acceptance_of(state.run)).set("failure", failure_of(state.run, privacy));
  status.set("repetition", repetition_of(journal, privacy));
  status.set("actions", allowed_actions(state)).set("next", next_step(state));

  Json steps = Json::array();
  for (const RowId id : turn.phases)
    steps.add(Json::Kind::object).set("name", privacy.text(journal.row(id).name)).set("status", journal.row(id).status);
  Json artifacts = Json::array();
  for (const RowId id : std::span(turn.artifacts).last(std::min(turn.artifacts.size(), artifacts_max))) {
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
    if (part->call->approval.expired && part->message == state.run.answer) list(*part, true);
  }
  return inbox;
}

}  // namespace runglass
