#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thread/state.hpp"
#include "thread/told.hpp"

// What every encoder needs in order to write the history: a request must say all that is known to have happened, and
// nothing that its protocol would refuse.
namespace runglass {

// The kind of the request that is due. A retry of one that brought nothing has the kind of the original.
RequestKind request_kind(const State& state);

// The parts of the message that a request carries. It is empty if there is no content, and the message is then left
// out. With `keeps_data`, data parts count as content in a finished message.
std::vector<const Part*> outgoing_parts(const Message& message, bool keeps_data = false);
// Whether `part` came from a later model call than `previous`, the outgoing part before it.
bool begins_step(const Part& previous, const Part& part);
// A text that is only a note. It must not come between a call and its result.
inline bool is_bare_note(const Part& part) { return has_note(part) && part.text.empty(); }
// An empty object for arguments that are not whole: they are never patched up and sent as real.
Json outgoing_input(const ToolCall& call);
// The same as text, spelled as the model spelled it.
std::string outgoing_arguments(const ToolCall& call);
// The outcome as text, spelled as the history that it came in spelled it.
std::string outgoing_text(const ToolCall& call, const Outcome& outcome);

// Whether the server asked for this approval, and has yet to hear that it was decided or withdrawn.
bool is_unanswered_question(const ToolCall& call);
// Whether the request that is due gives the user's decision on it. Otherwise the request only withdraws it.
bool carries_answer(const State& state, const ToolCall& call);

// The tools that the model is told of, each `{ name, description, parameters }`.
Json offered_tools(const State& state);

// Names the run, and counts the turn's steps so far, so that a backend can tie a cancel, look-up or resume to it.
void add_run_address(const State& state, Json& body);
// Lists the calls that the page knows and the history lacks. Not for a provider, which would refuse the field.
void add_other_calls(const State& state, Json& body);

}  // namespace runglass
