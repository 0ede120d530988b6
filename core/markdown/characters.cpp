#include "markdown/characters.hpp"

#include <cstdint>

#include "base/ascii.hpp"
#include "base/utf8.hpp"

namespace runglass::markdown {
namespace {

// One run of code points in the table for case folding. It starts `step` after the start of the run before it, and
// every `stride`th code point in it folds to the one that is `shift` away.
struct Folding {
  std::uint16_t step;
  std::uint8_t extent;
  std::uint8_t stride;
  std::int32_t shift;
};

#include "markdown/tables.inc"

bool within(char32_t c, char32_t first, char32_t last) { return c >= first && c <= last; }

char32_t read_number(const char*& cursor) {
  char32_t number = 0;
  while (ascii::is_digit(*cursor)) number = number * 10 + (*cursor++ - '0');
  return number;
}

// Finds HTML entities by name. Their list is packed for size and cannot be searched, so this indexes it.
class Entities {
 public:
  struct Entity {
    std::string_view name;
    char32_t first = 0;
    char32_t second = 0;
  };

  Entities() {
    char32_t first = 0;
    for (const char* cursor = entity_list; *cursor != 0;) {
      if (*cursor++ == ' ') first += ascii::is_digit(*cursor) ? read_number(cursor) : 1;
      const char* begin = cursor;
      while (ascii::is_alphanumeric(*cursor)) ++cursor;
      const std::string_view name(begin, cursor);
      slots_[slot_of(name)] = {name, first, *cursor == '+' ? read_number(++cursor) : 0};
    }
  }

  const Entity& find(std::string_view name) const { return slots_[slot_of(name)]; }

 private:
  static constexpr std::uint32_t slot_count = 4093;

  std::uint32_t slot_of(std::string_view name) const {
    std::uint32_t hash = 0;
    for (const char c : name) hash = hash * 131 + c;
    while (slots_[hash % slot_count].first != 0 && slots_[hash % slot_count].name != name) ++hash;
    return hash % slot_count;
  }

  Entity slots_[slot_count];
};

}  // namespace

bool is_whitespace(char32_t c) {
  if (c < 0x80) return c == ' ' || c == '\n' || c == '\t' || c == '\f';
  return c == 0xA0 || c == 0x1680 || within(c, 0x2000, 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

bool is_punctuation(char32_t c) {
  if (c < 0x80) return ascii::is_punctuation(static_cast<char>(c));
  bool inside = false;
  char32_t length = 0;
  for (const std::uint8_t byte : punctuation_runs) {
    length = length << 7 | (byte & 0x7F);
    if (byte > 0x7F) continue;
    if (c < length) break;
    c -= length;
    length = 0;
    inside = !inside;
  }
  return inside;
}

bool is_cjk(char32_t c) {
  return within(c, 0x1100, 0x11FF) || within(c, 0x2E80, 0xA4CF) || within(c, 0xAC00, 0xD7FF) ||
         within(c, 0xF900, 0xFAFF) || within(c, 0xFE10, 0xFE6F) || within(c, 0xFF00, 0xFFEE) ||
         within(c, 0x20000, 0x3FFFF) || within(c, 0xE0100, 0xE01EF);
}

char32_t character_before(std::string_view text, Offset index) {
  if (index == 0) return '\n';
  Offset begin = index - 1;
  while (begin > 0 && index - begin < 4 && utf8::is_continuation(text[begin])) --begin;
  return character_at(text, begin);
}

char32_t character_at(std::string_view text, Offset index) {
  if (index >= text.size()) return '\n';
  return utf8::decode(Span{index, size_of(text)}.of(text)).code_point;
}

Direction direction_of(std::string_view text) {
  while (!text.empty()) {
    if (ascii::is_letter(text.front())) return Direction::left_to_right;
    const auto [c, size, valid] = utf8::decode(text);
    if (within(c, 0x590, 0x8FF) || within(c, 0xFB1D, 0xFDFF) || within(c, 0xFE70, 0xFEFC) || c == 0x200F ||
        within(c, 0x10800, 0x10FFF) || within(c, 0x1E800, 0x1EFFF)) {
      return Direction::right_to_left;
    }
    const bool is_neutral = c < 0xC0 || within(c, 0x2000, 0x2BFF) || within(c, 0xFE00, 0xFEFF) || is_punctuation(c);
    if (!is_neutral) return Direction::left_to_right;
    text.remove_prefix(size);
  }
  return Direction::unknown;
}

void append_case_folded(std::string& out, char32_t c) {
  if (c < 0x80) return out.push_back(ascii::lower(static_cast<char>(c)));
  if (c == U'ß' || c == U'ẞ') {
    out += "ss";
    return;
  }
  char32_t first = 0;
  for (const Folding& run : foldings) {
    first += run.step;
    if (within(c, first, first + run.extent) && (c - first) % run.stride == 0) return utf8::append(out, c + run.shift);
  }
  utf8::append(out, c);
}

bool append_named_entity(std::string& out, std::string_view name) {
  static const Entities entities;
  const Entities::Entity& entity = entities.find(name);
  for (const char32_t c : {entity.first, entity.second}) {
    if (c != 0) utf8::append(out, c);
  }
  return entity.first != 0;
}

}  // namespace runglass::markdown
