// Finding members, apart from the rest of Json so that it alone is built for speed.
#include "base/json.hpp"

namespace runglass {

// Most keys differ at their first letter, long before strlen and memcmp would have been set up.
bool operator==(std::string_view text, const char* word) {
  for (const char c : text) {
    if (c == '\0' || c != *word++) return false;
  }
  return *word == '\0';
}

// Both search from the end: of two members with one key the later counts, as in JavaScript.

std::size_t Json::find(std::string_view key) const {
  constexpr std::size_t scanned_max = 32;
  if (size() > scanned_max && is_object()) return find_by_hash(key);
  for (std::size_t index = is_object() ? size() : 0; index-- > 0;) {
    if (children_[index].key() == key) return index;
  }
  return size();
}

[[gnu::noinline]] const Json& Json::operator[](const char* key) const {
  for (const Json* child = is_object() ? end() : begin(); child != begin();) {
    if ((--child)->key() == key) return *child;
  }
  return none();
}

const Json& Json::member(std::string_view key) const { return at(find(key)); }
std::string_view Json::string(const char* key) const { return (*this)[key].string(); }
bool Json::is(const char* key, const char* value) const { return string(key) == value; }

}  // namespace runglass
