// Eight bytes at a time in an integer. Wasm's SIMD could not be compiled to JavaScript for /nowasm.
#include "base/byte_search.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

namespace runglass {
namespace {

static_assert(std::endian::native == std::endian::little);

using Word = std::uint64_t;
constexpr Word ones = 0x0101010101010101;

// Both set the top bit of the first byte that matches, and of none before it.
constexpr Word below(Word word, unsigned char limit) { return (word - ones * limit) & ~word; }
constexpr Word equal(Word word, unsigned char byte) { return below(word ^ (ones * byte), 1); }

constexpr Word needs_escape(Word word) { return below(word, ' ') | equal(word, '"') | equal(word, '\\'); }

template <typename Test>
std::size_t find(std::string_view text, std::size_t at, Test test) {
  for (Word word = 0; text.size() - at >= sizeof word; at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    if (const Word matches = test(word) & ones * 0x80) return at + std::countr_zero(matches) / 8;
  }
  while (at < text.size() && (test(static_cast<unsigned char>(text[at])) & 0x80) == 0) ++at;
  return at;
}

}  // namespace

std::size_t find_line_end(std::string_view text, std::size_t from) {
  return find(text, from, [](Word word) { return equal(word, '\n') | equal(word, '\r'); });
}

std::size_t find_json_special(std::string_view text, std::size_t from) {
  return find(text, from, [](Word word) { return needs_escape(word) | word; });
}

std::size_t find_json_escapable(std::string_view text, std::size_t from) {
  return find(text, from, [](Word word) { return needs_escape(word) | equal(word, 0xED); });
}

}  // namespace runglass
