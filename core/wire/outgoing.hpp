#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thread/model_words.hpp"
#include "thread/state.hpp"

// What every protocol's next request says of the past: all that is true, and nothing that would make it invalid.
namespace runglass {

// A retry of a request that brought nothing is that request again.
RequestKind request_kind(const State& state);

// Empty for a message with nothing to say, which is left out. With `keeps_data`, a finished one may hold only data.
std::vector<const Part*> outgoing_parts(const Message& message, bool keeps_data = false);
// Whether `part` came from a later model call than `previous`, the outgoing part before it.
bool begins_step(const Part& previous, const Part& part);
// A text that is only the note on an unsettled run. It must not come between a call and its result.
inline bool is_bare_note(const Part& part) { return part.unsettled && part.text.empty(); }
// An empty object for arguments that are not whole: they are never patched up and sent as real.
Json outgoing_input(const ToolCall& call);
// The same as text, spelled as the model spelled it.
std::string outgoing_arguments(const ToolCall& call);

// Whether this request is the first word to the server on the approval, which then needs an answer or a withdrawal.
bool is_unanswered_question(const ToolCall& call);
// Whether this request carries the user's own answer to it.
bool carries_answer(const State& state, const ToolCall& call);

// The tools that the model is told of, each `{ name, description, parameters }`.
Json offered_tools(const State& state);

// Names the run, and counts the turn's steps so far, so that a backend can tie a cancel, look-up or resume to it.
void add_run_address(const State& state, Json& body);

}  // namespace runglass
