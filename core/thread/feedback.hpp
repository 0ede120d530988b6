#pragma once

#include "events/reports.hpp"
#include "thread/state.hpp"

namespace runglass {

// Feedback needs ids that the backend gave: made-up ones would match no trace.
bool takes_feedback(const State& state, const Message& message);
// Gives the reason why none was sent, or null.
const char* give_feedback(State& state, const action::GiveFeedback& feedback);
// Implicit feedback on the answer that `prompt` shows, which the user is about to replace.
void report_regeneration(State& state, const Message& prompt);
// An event that failed is tried again, so one effect may have several replies.
void on_feedback_reply(State& state, const report::Reply& reply);

}  // namespace runglass
