#pragma once

#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "events/effects.hpp"

namespace runglass {

// The effects as a JSON array, or nothing if there are none. `Effect` in web/session/types.ts is their type.
// A request's body holds the whole conversation, so it is on a line of its own, and the page can post it unparsed.
std::string write_effects(const std::vector<Effect>& effects, const Drain& drain);

}  // namespace runglass
