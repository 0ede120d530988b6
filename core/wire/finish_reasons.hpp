#pragma once

#include <string_view>

#include "events/events.hpp"

namespace runglass {

// The finish that a provider's reason stands for, with the reason under the AI SDK's name for it if there is one.
RunFinished finish_for(std::string_view reason);

}  // namespace runglass
