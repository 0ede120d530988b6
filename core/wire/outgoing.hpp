#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thread/state.hpp"

// What every protocol's next request says of the past: all that is true, and nothing that would make it invalid.
namespace runglass {

inline constexpr std::string_view interrupted_mark = "\n\n[interrupted: the answer was cut off here]";
inline constexpr std::string_view declined_words = "The user declined";
inline constexpr std::string_view never_ran_words = "This call was cancelled and never ran.";
inline constexpr std::string_view abandoned_words =
    "This call was cancelled before its result came: outcome unknown. It only reads, so it is safe to repeat.";
inline constexpr std::string_view unknown_words =
    "This call was cut off: outcome unknown, it may have happened. Do not repeat it without asking the user.";

// A retry of a request that brought nothing is that request again.
RequestKind request_kind(const State& state);

// Empty for a message with nothing to say, which is left out. With `keeps_data`, a finished one may hold only data.
std::vector<const Part*> outgoing_parts(const Message& message, bool keeps_data = false);
// Whether `part` came from a later model call than `previous`, the outgoing part before it.
bool begins_step(const Part& previous, const Part& part);
std::string outgoing_text(const Part& part);
// An empty object for arguments that are not whole: they are never patched up and sent as real.
Json outgoing_input(const ToolCall& call);
// The same as text, spelled as the model spelled it.
std::string outgoing_arguments(const ToolCall& call);

struct Outcome {
  enum class Kind : std::uint8_t { result, failure, declined, never_ran, unknown, pending };
  Kind kind;   // Pending: the server has yet to run it, as this request asks.
  Json value;  // The result, or else words for the model.
};
Outcome outcome_of(const ToolCall& call);

// Whether this request is the first word to the server on the approval, which then needs an answer or a withdrawal.
bool is_unanswered_question(const ToolCall& call);
// Whether this request carries the user's own answer to it.
bool carries_answer(const State& state, const ToolCall& call);

// The tools that the model is told of, each `{ name, description, parameters }`.
Json offered_tools(const State& state);

// Names the run, and counts the turn's steps so far, so that a backend can tie a cancel, look-up or resume to it.
void add_run_address(const State& state, Json& body);

}  // namespace runglass
