#pragma once

#include "events/reports.hpp"
#include "thread/state.hpp"

// Tools that run in the page: once, on whole input, and only when the response that asked for them is over.
namespace runglass {

// The response left the call unanswered. It becomes ready, or waits for the user, or fails on its input.
void take_page_call(State& state, Part& part);
// Runs a ready call. One that needs the user has its input checked first, so that nobody is asked in vain.
void start_page_tool(State& state, Part& part);
void on_input_checked(State& state, Part& part, const report::Reply& reply);
void on_page_tool_reply(State& state, Part& part, const report::Reply& reply);

bool can_undo(const State& state, const ToolCall& call);
// Gives the reason why nothing was done, or null.
const char* start_undo(State& state, std::string_view shown_id);
void on_undo_reply(State& state, Part& part, const report::Reply& reply);
// No reply will come, as the page that began it is gone.
void abandon_undo(State& state, Part& part);

}  // namespace runglass
