#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace runglass::trust {

// The most words that either text may have from the first change to the last. The work grows with the two counts'
// product.
inline constexpr std::size_t changed_words_max = 100'000;

// The number of words that were added, removed or replaced, divided by the number in the original. It gives nothing if
// the change is past that limit.
std::optional<double> edit_ratio(std::string_view original, std::string_view edited);

}  // namespace runglass::trust
