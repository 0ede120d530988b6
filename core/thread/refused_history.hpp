#pragma once

#include "thread/state.hpp"

// A request that was refused for what it held would be refused with every later message. These choose what the next
// one goes without. It all stays in the thread, marked `notSent`.
namespace runglass {

// Call before a new message is added.
void leave_out_refused(State& state);
// The message is to be answered again, so it goes after all.
void send_again(State& state, Message& prompt);

}  // namespace runglass
