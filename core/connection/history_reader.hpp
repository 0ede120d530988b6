#pragma once

#include "wire/protocol.hpp"

namespace runglass {

// Builds the conversation from whole messages in the protocol's own format.
void import_history(State& state, const Protocol& protocol, const Json& messages);

}  // namespace runglass
