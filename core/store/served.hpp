#pragma once

#include <string_view>

#include "events/reports.hpp"
#include "thread/state.hpp"
#include "wire/protocol.hpp"

// The rules of a thread that a server leads for its user's devices. A device is trusted with its user's actions and its
// own tools, and with nothing else.
namespace runglass {

// Settles the tools from what a device and the server each declare.
void equip(State& state, const storage::Equip& step);
// Performs a device's action on the branch that the device showed.
void relay(State& state, const storage::Relay& step);
// The device that had taken a page tool or an undo has gone, and nobody can say how that ended.
void give_up_call(State& state, EffectId effect);
// Keeps the fields that a device adds to a request from replacing its history, its decisions or its address.
void guard_requests(State& state);
// Gives the shown branch in the protocol's own format, as the effect `data`. The state is of no more use afterwards.
void recite(State& state, const Protocol& protocol);

// On a device: goes back to the branch that held `reading`, if what was just loaded has left it.
void keep_branch(State& state, Message& reading);
// On a device: the choice of branch is its own, and changes nothing else.
void read_branch(State& state, std::string_view message_id);

}  // namespace runglass
