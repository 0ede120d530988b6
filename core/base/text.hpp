#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace runglass {

// A view of any kind of text. Making it takes less code at each call than making a `string_view` does.
struct TextPiece : std::string_view {
  TextPiece(std::string_view text) : std::string_view(text) {}
  [[gnu::noinline]] TextPiece(const std::string& text) : std::string_view(text) {}
  [[gnu::noinline]] TextPiece(const char* text) : std::string_view(text) {}
};

std::string concat(std::initializer_list<TextPiece> pieces);

// The index of the word in the list, or the list's size.
std::size_t index_in(std::span<const char* const> words, std::string_view word);

// The enumerator whose name stands at the same place in `names`.
template <typename Enum>
Enum named(std::span<const char* const> names, std::string_view name, Enum otherwise) {
  const std::size_t index = index_in(names, name);
  return index < names.size() ? static_cast<Enum>(index) : otherwise;
}

// The base64 of a `data:` URL that has it, or empty.
std::string_view inline_content(std::string_view url);

// FNV-1a. Hashing a text in pieces, each from the last result, gives the hash of the whole.
inline constexpr std::uint64_t empty_hash = 0xCBF29CE484222325;
[[gnu::noinline]] constexpr std::uint64_t hash_of(std::string_view text, std::uint64_t hash = empty_hash) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

}  // namespace runglass
