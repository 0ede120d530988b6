#pragma once

#include "thread/state.hpp"

// Calls that wait for the user, and the delivery of the user's answers. An approval is never posted twice.
namespace runglass {

inline bool is_undecided(const ToolCall& call) {
  return waits_for_user(call.status) && call.approval.decision == Approval::Decision::none;
}

// Whether a call in this status has yet to be answered.
bool awaits(const State& state, ToolStatus status);

// The user said no. With a ledger, the call is `rejected` only once the server has said that it never ran.
void decline(State& state, Part& part);
// The user sent a message in place of an answer.
void decline_all(State& state);
void expire_approvals(State& state);

inline bool can_expire(const ToolCall& call) {
  return waits_for_user(call.status) && !call.approval.expired && call.approval.delivery == Approval::Delivery::unsent;
}

// Whether the response in hand asked something whose answer the server has not had.
bool has_question_in_response(const State& state);

void answers_posted(State& state, EffectId request);
// Whether the request that carries an approval still waits for the thread to be saved, so that nothing has been sent.
bool is_request_held(const State& state);
// A denial that the next turn's request does not put before the server stays an open outcome.
void drop_unchecked_denials(State& state);
void answers_received(State& state);
// The stream itself has said how the question was answered.
void answer_resolved(State& state, Part& part);
// The server acted on none of them, and the next request carries them again.
void answers_refused(State& state);
// The request got a 401, so none of its approvals started a call.
void approvals_turned_away(State& state);
// The request that carried them failed or was stopped, and may or may not have arrived.
void answers_undelivered(State& state);
// The stream went on although this page gave no answer, as in a replay.
void assume_answered_elsewhere(State& state);

}  // namespace runglass
