#pragma once

#include "thread/model_words.hpp"
#include "thread/state.hpp"

// What the model has been sent stays as it was, since signed reasoning and prompt caches are bound to it.
//
// A request is written afresh from the state, and the state moves on: a call of unknown outcome is found to have run,
// or the user undoes one. So a call keeps what the model was told of it, and encoders write that. Where the truth has
// come to differ, the next request on each branch ends with a note, which is a part of its own and so stays in turn.
namespace runglass {

// Call this just before a request is encoded.
void record_request(State& state);

// The call's outcome as requests have it.
Outcome told_outcome(const ToolCall& call);
// Whether requests have the call's own arguments. If they were not whole when it was first sent, they never do.
inline bool tells_input(const ToolCall& call) { return has_whole_input(call) && !call.told["half"].is_true(); }
// From now on, requests give these words as the call's outcome.
void keep_told(ToolCall& call, const Outcome& outcome);

// False for a prompt's note that is meant for another of its answers.
inline bool is_for_branch(const Part& part) {
  const Message* const answer = part.message->shown_child;
  return part.news_for == 0 || (answer != nullptr && answer->key == part.news_for);
}
// Notes that the answer, as it stands, is followed by the request to go on.
void ask_to_continue(Message& answer);
// Brings the cards of imported history up to date with a note that an earlier request had.
void read_news(State& state, std::string_view news);
// For when history had to change: no request carries what was signed on the shown branch, from `first` on if given.
// False if there was nothing.
bool leave_out_signed(State& state, const Part* first = nullptr);

}  // namespace runglass
