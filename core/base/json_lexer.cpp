// The one use of nlohmann_json. Two things that Runglass never reads are switched off: the position and text kept
// for error messages, and the value of a fraction, whose spelling is what counts. That halves the cost of a token,
// and leaves printf and strtod out of the module.
#include "base/json_lexer.hpp"

#include <nlohmann/detail/input/input_adapters.hpp>
#include <string>

#include "base/byte_search.hpp"

// With all of the lexer inside one function, the compiler drops its error messages too.
#ifdef __EMSCRIPTEN__
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function(is_member))
#endif
#include <nlohmann/detail/input/lexer.hpp>
#ifdef __EMSCRIPTEN__
#pragma clang attribute pop
#endif

namespace runglass {
namespace {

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

// The lexer's input, which it shares with its owner. Reading the end moves `at` too, so that it can be taken back.
struct JsonInput {
  using char_type = char;

  std::string_view text;
  std::size_t& at;

  int get_character() {
    return at++ < text.size() ? std::char_traits<char>::to_int_type(text[at - 1]) : std::char_traits<char>::eof();
  }
};

struct JsonLexerTypes {
  using number_integer_t = long long;
  using number_unsigned_t = unsigned long long;
  using number_float_t = double;
  using string_t = JsonToken;
};
using Lexer = nlohmann::detail::lexer<JsonLexerTypes, JsonInput>;

}  // namespace
}  // namespace runglass

template <>
[[gnu::always_inline]] inline runglass::Lexer::char_int_type runglass::Lexer::get() {
  return current = ia.get_character();
}

template <>
[[gnu::always_inline]] inline void runglass::Lexer::unget() {
  --ia.at;
}

// A lexer reads one token, so only the text's first may follow a byte-order mark.
template <>
[[gnu::always_inline]] inline bool runglass::Lexer::skip_bom() {
  if (ia.at == 0 && ia.text.starts_with("\xEF\xBB\xBF")) ia.at = 3;
  return true;
}

template <>
[[gnu::always_inline]] inline void runglass::Lexer::reset() noexcept {
  token_buffer.clear();
}

template <>
[[gnu::always_inline, gnu::nonnull]] inline void runglass::Lexer::strtof(double& /*value*/, const char* text,
                                                                         char** end) noexcept {
  *end = const_cast<char*>(text) + std::char_traits<char>::length(text);
}

template <>
[[gnu::always_inline]] inline char runglass::Lexer::get_decimal_point() noexcept {
  return '.';
}

namespace runglass {

JsonLexer::Token JsonLexer::next() {
  token_start_ = at_;
  skip(' ');
  const std::size_t start = at_;
  if (skip('"')) {
    at_ = find_json_special(text_, at_);
    spelling_ = {text_.data() + start + 1, at_ - start - 1};
    if (skip('"')) return Token::string;
  }
  at_ = start;
  return lex();
}

[[gnu::noinline]] JsonLexer::Token JsonLexer::lex() {
  static_assert(static_cast<int>(Token::string) == static_cast<int>(Lexer::token_type::value_string));
  static_assert(static_cast<int>(Token::end_of_text) == static_cast<int>(Lexer::token_type::end_of_input));
  std::size_t at = at_;
  Lexer lexer({text_, at});
  lexer.get_string().use(buffer_);
  const auto token = static_cast<Token>(lexer.scan());
  spelling_ = lexer.get_string().view();
  at_ = at;
  return token;
}

}  // namespace runglass
