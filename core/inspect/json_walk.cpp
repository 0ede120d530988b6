#include "inspect/json_walk.hpp"

#include <algorithm>
#include <charconv>

#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view word_ends = " \t\r\n{}[]:,\"";

// Appends the first byte or escape of a spelling to the text, and gives its size.
std::size_t read_unit(std::string_view spelling, std::string& text) {
  if (spelling.front() != '\\' || spelling.size() == 1) {
    text += spelling.front();
    return 1;
  }
  if (std::uint32_t code = 0; spelling[1] == 'u' && spelling.size() >= 6) {
    const char* const end = spelling.data() + 6;
    if (std::from_chars(end - 4, end, code, 16).ptr == end) {
      utf8::append(text, code);
      return 6;
    }
  }
  const std::size_t control = std::string_view("bfnrt").find(spelling[1]);
  text += control == std::string_view::npos ? spelling[1] : "\b\f\n\r\t"[control];
  return 2;
}

}  // namespace

bool JsonWalk::next() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == '"') {
      read_string();
      return true;
    }
    if (word_ends.find(c) == std::string_view::npos) {
      if (read_word()) return true;
      continue;
    }
    if (c == '{') keys_.emplace_back();
    if (c == '}' && keys_.size() > 1) keys_.pop_back();
    ++at_;
  }
  return false;
}

void JsonWalk::read_string() {
  begin_ = at_ + 1;
  end_ = end_of_string(text_, begin_);
  at_ = end_ + 1;
  const std::size_t after = text_.find_first_not_of(spaces, at_);
  kind_ = after != std::string_view::npos && text_[after] == ':' ? Kind::key : Kind::string;
  if (kind_ == Kind::key) keys_.back() = unescaped(spelling());
}

// Reads an unquoted word, and says whether it is a number.
bool JsonWalk::read_word() {
  begin_ = at_;
  at_ = end_ = std::min(text_.find_first_of(word_ends, at_), text_.size());
  kind_ = Kind::number;
  const std::string_view word = spelling();
  if (word.find_first_of("-0123456789") == 0 && word.find_first_not_of("+-.0123456789eE") == std::string_view::npos)
    return true;
  met_prose_ = met_prose_ || std::string_view("true false null").find(word) == std::string_view::npos;
  return false;
}

std::size_t end_of_string(std::string_view text, std::size_t begin) {
  std::size_t at = begin;
  for (bool escaped = false; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] == '"' && !escaped) break;
    escaped = !escaped && text[at] == '\\';
  }
  return at;
}

std::string unescaped(std::string_view spelling) {
  std::string text;
  while (!spelling.empty()) spelling.remove_prefix(read_unit(spelling, text));
  return text;
}

std::size_t mark_spelling(std::string_view spelling, std::size_t offset, const Marks& spelled, std::size_t from,
                          Marks& marks) {
  std::string unit;
  for (std::size_t at = 0; at < spelling.size(); unit.clear()) {
    const std::size_t size = read_unit(spelling.substr(at), unit);
    if (const char mark = spelled.at(from); mark != 0) {
      // A hidden number is one zero and then spaces. Several zeros would not be valid JSON.
      marks.hide(offset + at, offset + at + size, mark == '0' ? ' ' : mark);
      marks.hide(offset + at, offset + at + 1, mark);
    }
    from += unit.size();
    at += size;
  }
  return from;
}

}  // namespace runglass
