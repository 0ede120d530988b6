#pragma once

#include <string>

#include "thread/config.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// From a session's options, in which `cancel`, `lookup`, `resume` and `feedback` are true if they are set.
Config read_config(const Json& options, const Protocol::Traits& protocol);
// Why the options cannot be used, or nothing. `protocol` is null if they name none that exists.
std::string fault_in_options(const Json& options, const Protocol* protocol);

}  // namespace runglass
