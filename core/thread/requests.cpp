#include "thread/requests.hpp"

#include <algorithm>

#include "thread/approvals.hpp"
#include "thread/confirmation.hpp"
#include "thread/ending.hpp"
#include "thread/inquiry.hpp"
#include "thread/turn.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

// A new message goes whatever the backend says, so it waits less long to hear.
constexpr Duration message_patience = 1500;
constexpr std::uint32_t corrections_max = 3;

constexpr Failure unseen_call{"unseen_call",
                              "The last run made a call that had not shown here. Check it before going on."};

// The end of a run's id tells the server kit what a closed connection means. docs/server.md has the contract.
const char* run_id_suffix(const Config& config) {
  if (config.accounts_for_runs || !config.sends_run_ids) return "";
  return config.has_resume_route ? ".held" : ".tied";
}

}  // namespace

Instant request_ready_at(const State& state) {
  const Run& run = state.run;
  if (run.due == RequestKind::none) return never;
  const Instant earliest = std::max(run.due_since, state.retry_at);
  if (run.due == RequestKind::continuation || (!awaits_account(state) && !awaits_lookup(state))) return earliest;
  return std::max(earliest, run.due_since + (run.due == RequestKind::message ? message_patience : cancel_timeout));
}

bool clear_to_send(State& state) {
  const RequestKind kind = state.run.due;
  if (kind == RequestKind::continuation) return true;
  if (kind == RequestKind::retry && shows_open_outcome(state)) {
    fail_run(state, unseen_call);
    return false;
  }
  if (kind != RequestKind::message) {
    const bool passes_unseen = unseen_effects(state).size() > 0;
    const bool in_doubt = is_in_doubt(state);
    if (passes_unseen || in_doubt) {
      fail_run(state,
               passes_unseen ? unseen_call : Failure{"unsettled", "The server could not say what the last run did."});
      ask_before_retry(state, in_doubt);
      return false;
    }
  }
  drop_unchecked_denials(state);
  pass_unsettled(state);
  if (unseen_effects(state).size() > 0) warn_with_prompt(state);
  return true;
}

void name_request(State& state) {
  const bool same_run =
      state.config.live_approvals && state.run.due == RequestKind::continuation && !state.questions.empty();
  if (!same_run) state.run.id = make_id(state) + run_id_suffix(state.config);
}

bool must_save_first(const State& state) {
  return state.saves_first && std::ranges::any_of(state.questions, [](const Part* part) {
           const Approval& approval = part->call->approval;
           return approval.decision != Approval::Decision::none && approval.delivery != Approval::Delivery::received;
         });
}

void request_sent(State& state, EffectId request) {
  state.run.due = RequestKind::none;
  state.run.unseen_calls = {};
  // A call that a new response makes under an old id is another call.
  for (const Part* part : state.run.answer->parts) {
    if (part->call && part->call->origin == Origin::before_replay) part->call->origin = Origin::stream;
  }
  if (!state.run.responding()) await_response(state.run);
  answers_posted(state, request);
}

bool correct_request(State& state, RequestKind kind, const Json& operations) {
  Run& run = state.run;
  answers_refused(state);
  take_corrections(state, operations);
  if (run.corrections++ >= corrections_max) return false;
  run.exchange = Exchange::over;
  // A retry would be held back by an outcome that is still open, which this request is to report.
  continue_turn(state, kind == RequestKind::retry ? RequestKind::continuation : kind);
  return true;
}

}  // namespace runglass
