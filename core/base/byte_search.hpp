#pragma once

#include <cstddef>
#include <string_view>

// Searches that run over every byte of a stream or a request. Each gives a place from `from` on, or the text's size.
namespace runglass {

std::size_t find_line_end(std::string_view text, std::size_t from = 0);
// The first byte that a JSON string does not simply hold: a quote, a backslash, a control character or non-ASCII.
std::size_t find_json_special(std::string_view text, std::size_t from);
// The first byte that may need an escape: a quote, a backslash, a control character or the start of a surrogate.
std::size_t find_json_escapable(std::string_view text, std::size_t from);
// The first place in `text` that differs from `other`, read from `other_from`, or at which either ends.
std::size_t find_difference(std::string_view text, std::size_t from, std::string_view other, std::size_t other_from);

}  // namespace runglass
