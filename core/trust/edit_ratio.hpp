#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace runglass::trust {

// Of either text, between its first and its last change. The work grows with the product of the two.
inline constexpr std::size_t changed_words_max = 100'000;

// The words that were added, removed or replaced, over the original's words. Nothing if past the limit.
std::optional<double> edit_ratio(std::string_view original, std::string_view edited);

}  // namespace runglass::trust
