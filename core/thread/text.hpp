#pragma once

#include "thread/state.hpp"

namespace runglass {

// Makes this the part's whole text. Views see an append where the old text is its beginning.
void replace_text(State& state, Part& part, std::string_view text);

}  // namespace runglass
