#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/marks.hpp"

namespace runglass {

// Finds the strings and numbers in JSON by their place in its text. Unlike a parser, it also gets through JSON
// that is cut off, broken or set in prose.
class JsonWalk {
 public:
  enum class Kind : std::uint8_t { key, string, number };

  explicit JsonWalk(std::string_view text) : text_(text) {}

  bool next();
  Kind kind() const { return kind_; }
  // A string's place is inside its quotes.
  std::size_t begin() const { return begin_; }
  std::size_t end() const { return end_; }
  std::string_view spelling() const { return text_.substr(begin_, end_ - begin_); }
  // The keys that lead here, outermost first. Arrays add none, and the first is that of the top level.
  std::span<const std::string> keys() const { return keys_; }
  // Whether it has passed anything that JSON does not have.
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

// The text that the inside of a JSON string spells.
std::string unescaped(std::string_view spelling);

// Carries the marks of that text, which start at `from`, over to its spelling, which stands at `offset`.
// Gives the end of those that it used.
std::size_t mark_spelling(std::string_view spelling, std::size_t offset, const Marks& spelled, std::size_t from,
                          Marks& marks);

}  // namespace runglass
