#pragma once

#include "thread/config.hpp"

namespace runglass {

// From a session's options, in which `cancel`, `lookup`, `resume` and `feedback` are true if they are set.
Config read_config(const Json& options);

}  // namespace runglass
