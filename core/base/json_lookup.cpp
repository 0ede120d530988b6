// What decoders call for each event. It is apart from the rest of Json so that it alone is built for speed.
#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/json.hpp"

namespace runglass {
namespace {

// Decoders look up several members for each event. Most keys differ at their first letter, long before `==` would
// have measured the word.
bool spells(std::string_view text, const char* word) {
  for (const char c : text) {
    if (c == '\0' || c != *word) return false;
    ++word;
  }
  return *word == '\0';
}

}  // namespace

// Of two members with one key the later counts, as in JavaScript.
std::size_t Json::find(std::string_view key) const {
  constexpr std::size_t scanned_max = 32;
  const std::size_t count = children_.size();
  if (!is_object()) return count;
  if (count > scanned_max) return find_in_index(key);
  for (std::size_t index = count; index-- > 0;) {
    if (children_[index].key_ == key) return index;
  }
  return count;
}

const Json& Json::operator[](const char* key) const {
  if (!is_object()) return none();
  for (const Json* child = end(); child != begin();) {
    --child;
    if (spells(child->key_, key)) return *child;
  }
  return none();
}

const Json& Json::member(std::string_view key) const { return at(find(key)); }
std::string_view Json::string(const char* key) const { return (*this)[key].string(); }
bool Json::is(const char* key, const char* value) const { return spells(string(key), value); }

double Json::number(double otherwise) const {
  if (!is_number()) return otherwise;
  // Most numbers are whole, and those are read faster and with no copy.
  const std::string_view digits = spelling();
  std::int64_t whole = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), whole);
  if (stop == digits.data() + digits.size() && error == std::errc()) return static_cast<double>(whole);
  return std::strtod(std::string(digits).c_str(), nullptr);
}

std::uint32_t Json::count(std::uint32_t otherwise) const {
  const double value = number(-1);
  return value < 0 ? otherwise : static_cast<std::uint32_t>(std::min<double>(value, UINT32_MAX));
}

std::string Json::text() const {
  return kind_ == Kind::null || is_array() || is_object() ? dump() : std::string(text_.view());
}

}  // namespace runglass
