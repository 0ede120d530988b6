#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/marks.hpp"

namespace runglass {

// Steps through the keys, strings and numbers of a JSON text, and says where each stands. Unlike a parser, it also gets
// through JSON that is cut off, broken or set in prose.
//
// A string's "spelling" is its bytes as they stand in the JSON, with their escapes.
class JsonWalk {
 public:
  enum class Kind : std::uint8_t { key, string, number };

  explicit JsonWalk(std::string_view text) : text_(text) {}

  // Moves to the next key, string or number. False at the end of the text.
  bool next();
  Kind kind() const { return kind_; }
  // For a key or a string, these leave out the quotes.
  std::size_t begin() const { return begin_; }
  std::size_t end() const { return end_; }
  std::string_view spelling() const { return text_.substr(begin_, end_ - begin_); }
  // The keys that lead here, outermost first. Arrays add none. The first entry stands for the level outside any object.
  std::span<const std::string> keys() const { return keys_; }
  // Whether it has passed a word that is not JSON.
  bool met_prose() const { return met_prose_; }

 private:
  void read_string();
  bool read_word();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Kind kind_ = Kind::string;
  std::vector<std::string> keys_{1};
  bool met_prose_ = false;
};

// The place of the quote that closes a string whose content starts at `begin`, or else the end of its line.
std::size_t end_of_string(std::string_view text, std::size_t begin);

// The text of a JSON string, from its spelling.
std::string unescaped(std::string_view spelling);

// Secrets are found in a string's unescaped text, but must be hidden in its spelling. This copies the marks for that
// text, which start at `from` in `spelled`, to the spelling, which starts at `offset` in `marks`. It gives the place in
// `spelled` at which the text ends.
std::size_t mark_spelling(std::string_view spelling, std::size_t offset, const Marks& spelled, std::size_t from,
                          Marks& marks);

}  // namespace runglass
