#pragma once

#include <nlohmann/detail/input/lexer.hpp>
#include <string_view>

// nlohmann_json's lexer, for json_reader.cpp alone. Two things that Runglass never reads are switched off:
// the position and text kept for error messages, and the value of a fraction, whose spelling is what counts.
// That halves the cost of an event, and leaves printf and strtod out of the module.
namespace runglass {

// The lexer's token, written with no check for room: no token is longer than the text that it is read from.
class JsonToken {
 public:
  using value_type = char;

  void use(char* buffer) { first_ = last_ = buffer; }
  void clear() { last_ = first_; }
  void push_back(char c) { *last_++ = c; }
  std::size_t size() const { return static_cast<std::size_t>(last_ - first_); }
  char& operator[](std::size_t index) { return first_[index]; }
  char* data() {
    *last_ = '\0';
    return first_;
  }
  std::string_view view() const { return {first_, size()}; }

 private:
  char* first_ = nullptr;
  char* last_ = nullptr;
};

struct JsonLexerTypes {
  using number_integer_t = long long;
  using number_unsigned_t = unsigned long long;
  using number_float_t = double;
  using string_t = JsonToken;
};
using JsonLexer = nlohmann::detail::lexer<JsonLexerTypes, nlohmann::detail::iterator_input_adapter<const char*>>;

}  // namespace runglass

template <>
inline runglass::JsonLexer::char_int_type runglass::JsonLexer::get() {
  position.chars_read_total = 1;  // Only 0 means anything: that a byte-order mark may come.
  if (!next_unget) current = ia.get_character();
  next_unget = false;
  return current;
}

template <>
inline void runglass::JsonLexer::unget() {
  next_unget = true;
}

template <>
inline void runglass::JsonLexer::reset() noexcept {
  token_buffer.clear();
}

template <>
inline void runglass::JsonLexer::strtof(double& /*value*/, const char* text, char** end) noexcept {
  *end = const_cast<char*>(text) + std::char_traits<char>::length(text);
}

template <>
inline char runglass::JsonLexer::get_decimal_point() noexcept {
  return '.';
}
