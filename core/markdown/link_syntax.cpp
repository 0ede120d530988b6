#include "markdown/link_syntax.hpp"

#include "base/utf8.hpp"
#include "markdown/characters.hpp"

namespace runglass::markdown {
namespace {

constexpr int parentheses_max = 32;
constexpr Offset entity_name_max = 32;

void skip_character(Reader& reader) {
  const bool escapes = reader.peek() == '\\' && ascii::is_punctuation(reader.at(reader.position + 1));
  reader.position += escapes ? 2 : 1;
}

bool skip_space(Reader& reader) {
  const Offset begin = reader.position;
  reader.position = reader.after_any(begin, " \t\n");
  return reader.position > begin;
}

// From an opening character to `closer`, with none of `forbidden` between.
bool read_enclosed(Reader& reader, char closer, const char* forbidden, Span& inside) {
  const Offset begin = ++reader.position;
  for (; !reader.take(closer); skip_character(reader)) {
    if (reader.peek() == 0 || ascii::is_one_of(reader.peek(), forbidden)) return false;
  }
  inside = {begin, reader.position - 1};
  return true;
}

bool read_url(Reader& reader, Span& url) {
  if (reader.peek() == '<') return read_enclosed(reader, '>', "<\n", url);
  url.begin = reader.position;
  int depth = 0;
  for (char c = 0; !ascii::is_control_or_space(c = reader.peek()); skip_character(reader)) {
    if (c == '(' && ++depth > parentheses_max) return false;
    if (c == ')' && depth == 0) break;
    if (c == ')') --depth;
  }
  url.end = reader.position;
  return depth == 0;
}

bool read_title(Reader& reader, Span& title) {
  const char opener = reader.peek();
  if (opener == '(') return read_enclosed(reader, ')', "(", title);
  return (opener == '"' || opener == '\'') && read_enclosed(reader, opener, "", title);
}

// A title may start the next line, so a definition is complete only once that line has begun.
bool read_line_end(Reader& reader) {
  reader.position = reader.after_blanks(reader.position);
  const bool took_newline = reader.take('\n');
  return reader.peek() == 0 || took_newline;
}

bool read_numeric_entity(Reader& reader, std::string& out) {
  const bool is_hex = reader.take('x') || reader.take('X');
  const int digits_max = is_hex ? 6 : 7;
  char32_t value = 0;
  int digits = 0;
  for (char c = 0; c = reader.peek(), digits < digits_max && (is_hex ? ascii::is_hex(c) : ascii::is_digit(c));) {
    value = value * (is_hex ? 16 : 10) + (ascii::is_digit(c) ? c - '0' : ascii::lower(c) - 'a' + 10);
    ++digits;
    ++reader.position;
  }
  if (digits == 0 || !reader.take(';')) return false;
  const bool is_valid = value != 0 && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
  utf8::append(out, is_valid ? value : utf8::replacement);
  return true;
}

}  // namespace

bool read_label(Reader& reader, Span& label) {
  return reader.peek() == '[' && read_enclosed(reader, ']', "[", label) && label.size() <= label_size_max;
}

bool read_inline_target(Reader& reader, Target& target) {
  if (!reader.take('(')) return false;
  skip_space(reader);
  if (!read_url(reader, target.url)) return false;
  if (skip_space(reader) && reader.peek() != ')') {
    if (!read_title(reader, target.title)) return false;
    skip_space(reader);
  }
  return reader.take(')');
}

bool read_defined_target(Reader& reader, Target& target) {
  skip_space(reader);
  const Offset begin = reader.position;
  if (!read_url(reader, target.url) || reader.position == begin) return false;
  const Offset after_url = reader.position;
  if (skip_space(reader) && read_title(reader, target.title) && read_line_end(reader)) return true;
  target.title = {};
  reader.position = after_url;
  return read_line_end(reader);
}

bool looks_like_url(std::string_view target) {
  Reader reader{target};
  for (Offset index = 0; index < target.size(); ++index) {
    const char c = target[index];
    if (ascii::is_one_of(c, "/#") ||
        (ascii::is_one_of(c, ".:?") && !ascii::is_one_of(reader.at(index + 1), ".?!") && index + 1 < target.size())) {
      return true;
    }
  }
  return false;
}

bool read_entity(Reader& reader, std::string& out) {
  if (!reader.take('&')) return false;
  if (reader.take('#')) return read_numeric_entity(reader, out);
  const Offset begin = reader.position;
  while (reader.position - begin < entity_name_max && ascii::is_alphanumeric(reader.peek())) ++reader.position;
  const Span name{begin, reader.position};
  return reader.take(';') && append_named_entity(out, name.of(reader.text));
}

void append_unescaped(std::string& out, std::string_view text) {
  Reader reader{text};
  while (reader.position < text.size()) {
    const Offset begin = reader.position;
    if (text[begin] == '&' && read_entity(reader, out)) continue;
    reader.position = begin;
    skip_character(reader);
    out += text[reader.position - 1];
  }
}

std::string normalized_label(std::string_view label) {
  std::string normal;
  bool after_space = false;
  while (!label.empty()) {
    const bool is_space = ascii::is_space(label.front());
    const utf8::Decoded next = utf8::decode(label);
    if (!is_space && after_space && !normal.empty()) normal += ' ';
    if (!is_space) append_case_folded(normal, next.code_point);
    after_space = is_space;
    label.remove_prefix(next.size);
  }
  return normal;
}

}  // namespace runglass::markdown
