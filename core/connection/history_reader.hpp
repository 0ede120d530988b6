#pragma once

#include "wire/protocol.hpp"

namespace runglass {

// Builds the conversation from whole messages in the protocol's own format.
void import_history(State& state, const Protocol& protocol, const Json& messages);
// Reads a server's view of the conversation into a state of its own. Its last turn may still be under way.
State read_snapshot(State& state, const Protocol& protocol, const Json& messages);

}  // namespace runglass
