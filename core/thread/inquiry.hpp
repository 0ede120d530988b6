#pragma once

#include "thread/state.hpp"

// Finding out what became of calls that were cut off. Only evidence ends `cancelling`.
namespace runglass {

void open_inquiry(State& state, ToolCall& call);
// Asks about each call whose time has come, and gives up on questions that got no answer.
void pursue_inquiries(State& state);
// Stops waiting for a cancel reply before asking. With `again`, also asks about those given up on.
void hasten_inquiries(State& state, bool again);

// `operation` is absent if the look-up failed.
void on_lookup_reply(State& state, Part& part, const Json& operation);
// Says whether one of them was news that may have had an effect.
bool take_operations(State& state, const PendingCancel& cancel, const Json& operations);

}  // namespace runglass
