#pragma once

#include <string>
#include <string_view>

namespace runglass {

// The text with `\uXXXX` in place of each character that could drive a terminal or reorder its line. Line feeds
// are among them. JSON on one line stays JSON of the same value.
std::string printable(std::string_view text);

}  // namespace runglass
