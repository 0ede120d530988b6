#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/json_parse.hpp"
#include "base/limits.hpp"

namespace runglass::fuzz {

inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// What the core gives the page is nothing, or JSON in UTF-8.
inline Json expect_json(std::string_view text) {
  Json value;
  if (!text.empty() && parse_json(text, value, std::size_t{2} * json_depth_ceiling) != JsonParse::ok) std::abort();
  return value;
}

}  // namespace runglass::fuzz
