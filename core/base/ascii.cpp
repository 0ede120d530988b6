#include "base/ascii.hpp"

namespace runglass::ascii {

std::uint32_t Set::find_in(std::string_view text, std::uint32_t from) const {
  const char* const end = text.data() + text.size();
  const char* at = text.data() + from;
  // This tests four bytes in each turn, because a turn of a loop is costly in wasm.
  while (end - at >= 4 && !(has(at[0]) || has(at[1]) || has(at[2]) || has(at[3]))) at += 4;
  while (at < end && !has(*at)) ++at;
  return static_cast<std::uint32_t>(at - text.data());
}

}  // namespace runglass::ascii
