// These test eight bytes at a time, held in one integer. Wasm's SIMD instructions would do better, but cannot be
// compiled to JavaScript for runglass/nowasm.
#include "base/byte_search.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace runglass {
namespace {

static_assert(std::endian::native == std::endian::little);

using Word = std::uint64_t;
constexpr Word ones = 0x0101010101010101;

// Each of these two sets the top bit of the first byte that matches, and of no byte before it. Later bytes may be
// wrong.
constexpr Word below(Word word, unsigned char limit) { return (word - ones * limit) & ~word; }
constexpr Word equal(Word word, unsigned char byte) { return below(word ^ (ones * byte), 1); }

constexpr Word needs_escape(Word word) { return below(word, ' ') | equal(word, '"') | equal(word, '\\'); }

Word word_at(std::string_view text, std::size_t at) {
  Word word = 0;
  std::memcpy(&word, text.data() + at, sizeof word);
  return word;
}

template <typename Test>
std::size_t find(std::string_view text, std::size_t at, Test test) {
  for (; text.size() - at >= sizeof(Word); at += sizeof(Word)) {
    if (const Word matches = test(word_at(text, at)) & ones * 0x80) return at + std::countr_zero(matches) / 8;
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

std::size_t find_difference(std::string_view text, std::size_t from, std::string_view other, std::size_t other_from) {
  const std::size_t end = std::min(text.size(), from + (other.size() - other_from));
  for (; end - from >= sizeof(Word); from += sizeof(Word), other_from += sizeof(Word)) {
    if (const Word bits = word_at(text, from) ^ word_at(other, other_from)) return from + std::countr_zero(bits) / 8;
  }
  while (from < end && text[from] == other[other_from++]) ++from;
  return from;
}

}  // namespace runglass
