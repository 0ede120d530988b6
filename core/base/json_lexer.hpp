#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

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

  // For a terminator, and for the mark that is added to a character that the end cuts off.
  static constexpr std::size_t spare_room = 2;

  // `buffer` has the text's size and the spare room.
  JsonLexer(std::string_view text, char* buffer, std::size_t at = 0) : text_(text), at_(at), buffer_(buffer) {}

  Token next();
  // Quicker, where this token, spelled `c`, is the likely one.
  Token next(char c, Token likely) { return skip(c) ? likely : lex(); }
  // Of the last string or number.
  std::string_view spelling() const { return spelling_; }
  // Where `next()` last began, and where it ended.
  std::size_t token_start() const { return token_start_; }
  std::size_t place() const { return at_; }
  bool is_at_end() { return at_ == text_.size() || (lex() == Token::end_of_text && at_ > text_.size()); }

 private:
  bool skip(char c) {
    const bool comes = at_ < text_.size() && text_[at_] == c;
    at_ += comes ? 1 : 0;
    return comes;
  }
  Token lex();

  std::string_view text_;
  std::size_t token_start_ = 0;
  std::size_t at_;  // Past the text's size once its end has been read, which a NUL does not count as.
  char* buffer_;
  std::string_view spelling_;
};

}  // namespace runglass
