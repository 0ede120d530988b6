#pragma once

#include "events/reports.hpp"
#include "thread/state.hpp"

// Runs that ended badly, and what is owed for them.
//
// When a stream breaks, the server is ahead of the page: it may have made calls whose events never arrived. If the
// model were asked again with a history that lacks them, it would make them again. So each such run is kept as an
// `UnsettledRun`, which is stored with the thread, until the reply to a cancel lists its calls.
//
// Every request that could repeat its work asks for that list first, and waits for it. If none comes, the model is
// told that work may have happened, and a retry, an edit or a regeneration also needs the user's confirmation. A
// backend with no cancel route can never give the list. There the user is asked only if the thread has shown that
// irreversible tools run without approval, so that a chat with no tools keeps its one-click retry.
namespace runglass {

// The response in hand is being cut off. Call it before the run's status changes.
void leave_unsettled(State& state);
// History that ends with an answer that was cut off stands for a run that nobody has accounted for.
void find_unsettled_in_history(State& state);
// The stream of the current run is whole after all, or is being read again.
void settle_by_stream(State& state);

// Asks the backend to stop a run that may be live and that nobody reads.
void cancel_if_live(State& state);
// Asks about every unsettled run, ahead of a request.
void ask_about_unsettled(State& state);
// Asks again where an earlier cancel failed, as after a reload or when the network is back.
void repeat_failed_cancels(State& state);
// Does what is due: repeats a cancel that failed, and stops waiting for a reply that is late.
void pursue_unsettled(State& state);

// Null if no cancel has this id.
UnsettledRun* find_cancelled(State& state, EffectId id);
// Whether the backend, in the reply to a cancel, may have missed what the run did.
bool may_have_missed(const UnsettledRun& run, const Json& account);
// Takes the reply to one of the run's cancels.
void take_account(State& state, UnsettledRun& run, const report::Reply& reply);

// When the reply to the cancel in hand is no longer waited for, or never if none is out.
Instant cancel_deadline(const State& state);
// Whether the request that is due should wait for a cancel's reply.
bool awaits_account(const State& state);
// Whether the backend has yet to say what some run did, so that it may still be at work.
bool owes_account(const State& state);
// Whether a request could repeat unseen work, so that the user has to be asked.
bool is_in_doubt(const State& state);
// Whether the part is a call that the backend runs, and that may do more than read.
bool is_backend_effect(const Part* part);
// Whether the backend has run, or tried to run, an irreversible tool of this thread with no approval.
bool runs_effects_unasked(const State& state);
// The user has chosen to go on.
void waive_unsettled(State& state);
// A request is about to go past the runs that are still unsettled, so its history tells the model of them.
void pass_unsettled(State& state);
// For work that the shown branch does not hold: a new message that is about to go carries the note itself.
void warn_with_prompt(State& state);

}  // namespace runglass
