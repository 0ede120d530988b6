#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/ascii.hpp"
#include "base/byte_search.hpp"

namespace runglass {

// Reads JSON a token at a time. nlohmann_json's lexer does that, but for what can be taken just as it stands.
class JsonLexer {
 public:
  // In the order of nlohmann's.
  enum class Token : std::uint8_t {
    literal_true = 1,
    literal_false,
    literal_null,
    string,
    unsigned_number,
    negative_number,
    fraction,
    begin_array,
    begin_object,
    end_array,
    end_object,
    colon,
    comma,
    error,
    end_of_text
  };

  // `buffer` has room for the text, a terminator, and the mark that is added to a character that the end cuts off.
  JsonLexer(std::string_view text, char* buffer) : text_(text), buffer_(buffer) {}

  Token next();
  // Quicker, where this token, spelled `c`, is the likely one.
  Token next(char c, Token likely) { return skip(c) ? likely : lex(); }
  // Of the last string or number.
  std::string_view spelling() const { return spelling_; }
  bool is_at_end() { return at_ == text_.size() || (lex() == Token::end_of_text && at_ > text_.size()); }

 private:
  bool skip(char c) {
    const bool comes = at_ < text_.size() && text_[at_] == c;
    at_ += comes ? 1 : 0;
    return comes;
  }
  Token lex();

  std::string_view text_;
  std::size_t at_ = 0;  // Past the text's size once its end has been read, which a NUL does not count as.
  char* buffer_;
  std::string_view spelling_;
};

// In the header, so that it is built for speed along with its caller.
[[gnu::noinline]] inline JsonLexer::Token JsonLexer::next() {
  skip(' ');
  const std::size_t start = at_;
  if (skip('"')) {
    at_ = find_json_special(text_, at_);
    spelling_ = {text_.data() + start + 1, at_ - start - 1};
    if (skip('"')) return Token::string;
  } else if (skip('{')) {
    return Token::begin_object;
  } else {
    while (at_ < text_.size() && ascii::is_digit(text_[at_])) ++at_;
    spelling_ = {text_.data() + start, at_ - start};
    const bool is_number = spelling_.size() == 1 || (!spelling_.empty() && spelling_.front() != '0');
    if (is_number && at_ < text_.size() && (text_[at_] == ',' || text_[at_] == '}')) return Token::unsigned_number;
  }
  at_ = start;
  return lex();
}

}  // namespace runglass
