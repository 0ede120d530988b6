#pragma once

#include <string>

namespace runglass {

// The names, sentences and rules that TypeScript needs too, as JSON. The build turns it into a module.
std::string vocabulary();

}  // namespace runglass
