#pragma once

#include "events/events.hpp"
#include "thread/state.hpp"

// The life of one tool call, whoever brings the news.
namespace runglass {

// How long a look-up, or a page tool that was aborted, may take to answer.
inline constexpr Duration answer_timeout = 3000;

ToolCall& open_call(State& state, Part& part, std::string_view name);
// The name decides the risk, and who runs it.
void name_call(const State& state, ToolCall& call, std::string_view name);
void complete_input(State& state, Part& part, const Json& input);
// `status` is completed, failed, cancelled or rejected.
void settle_call(State& state, Part& part, ToolStatus status, const Json& output, std::string_view error);
// The question is closed with no answer.
void withdraw_approval(Approval& approval);
// Sets the time at which to ask what became of the call.
void open_inquiry(State& state, ToolCall& call);
// The run is over. A call that cannot have run is cancelled; any other waits for evidence.
void cut_call(State& state, Part& part);
// Whether the call waits for an approval that another device could give, so that only the server can close it.
bool needs_ledger(const State& state, const ToolCall& call);
// The page did not run the call, but another may have. It waits for evidence.
void doubt_call(State& state, Part& part);
// The effect starts the call. In a stored thread it shows as running only once that effect is released.
void start_call(State& state, Part& part, EffectId effect);
void release_calls(State& state, EffectId effect);
void rejoin_call(State& state, Part& part);
// Emits an effect whose reply is for this call.
void await_effect(State& state, Part& part, Effect::Task task);
// For a call that leaves the conversation.
void forget_call(State& state, Part& part);

// The calls that have not ended, as a copy that may be walked while they change.
std::vector<Part*> open_calls(State& state);

}  // namespace runglass
