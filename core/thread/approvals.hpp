#pragma once

#include "thread/state.hpp"

// Calls that wait for the user, and the delivery of the user's answers. An approval is never posted twice.
namespace runglass {

inline bool is_undecided(const ToolCall& call) {
  return waits_for_user(call.status) && call.approval.decision == Approval::Decision::none;
}

// Whether a call in this status has yet to be answered.
bool awaits(const State& state, ToolStatus status);

// `input` is absent unless the user edited the arguments. Unless it is `exact`, JavaScript has rounded its numbers.
void approve(State& state, Part& part, const Json& input, bool exact);
void reject(State& state, Part& part, std::string_view reason);
// `answer` has the `output`, or an `error`.
void respond(State& state, Part& part, const Json& answer);
// The user sent a message instead.
void decline_all(State& state);
void withdraw_approval(Approval& approval);
void expire_approvals(State& state);

void answers_posted(State& state);
void answers_received(State& state);
// The request that carried them failed or was stopped, and may or may not have arrived.
void answers_undelivered(State& state);
// The stream went on although this page gave no answer, as in a replay.
void assume_answered_elsewhere(State& state);

}  // namespace runglass
