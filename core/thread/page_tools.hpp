#pragma once

#include "thread/state.hpp"

// Tools that run in the page: once, on whole input, and only when the response that asked for them is over.
namespace runglass {

// The response left the call unanswered. It becomes ready, or waits for approval, or fails on its input.
void take_page_call(State& state, Part& part);
void start_page_tool(State& state, Part& part);
// `reply` has the tool's `value`, or its `error`.
void on_page_tool_reply(State& state, Part& part, const Json& reply);

}  // namespace runglass
