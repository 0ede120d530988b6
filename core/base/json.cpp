#include "base/json.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <map>
#include <utility>

#include "base/byte_search.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

const Json absent_value;

}  // namespace

// The place of each key among the first `members` members. Those that were appended since are entered at the next
// look-up, and any change that moves a member drops the index.
struct Json::MemberIndex {
  std::map<std::string, std::size_t, std::less<>> places;
  std::size_t members = 0;
};

Json::Json() = default;
Json::Json(Kind kind, std::string_view text) : kind_(kind), text_(text) {}
Json::Json(const Json& other) : kind_(other.kind_), key_(other.key_), text_(other.text_), children_(other.children_) {}
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(const Json& other) { return *this = Json(other); }

Json& Json::operator=(Json&& source) noexcept {
  Json other(std::move(source));  // The source may be a part of this value.
  kind_ = other.kind_;
  key_.swap(other.key_);
  text_ = std::move(other.text_);
  index_.swap(other.index_);
  children_.swap(other.children_);
  return *this;
}

Json Json::of_string(std::string_view text) { return Json(Kind::string, text); }
Json Json::of_bool(bool value) { return Json(Kind::boolean, value ? "true" : "false"); }
Json Json::array() { return Json(Kind::array); }
Json Json::object() { return Json(Kind::object); }

Json Json::typed(const char* type) { return std::move(object().set("type", type)); }

// Fifteen digits serve counts, times and prices, and hide the rounding error of a sum such as 0.1 + 0.2.
Json Json::of_number(double value) {
  constexpr double largest = 9e18;
  if (!(std::abs(value) < largest)) return Json(Kind::null);
  if (value == std::trunc(value)) return Json(Kind::number, std::to_string(static_cast<std::int64_t>(value)));
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.15g", value);
  return Json(Kind::number, digits.data());
}

const Json& Json::none() { return absent_value; }

const Json& Json::at(std::size_t index) const { return index < size() ? children_[index] : none(); }

std::size_t Json::find_in_index(std::string_view key) const {
  if (!index_) index_ = std::make_unique<MemberIndex>();
  for (std::size_t& place = index_->members; place < size(); ++place) index_->places[children_[place].key_] = place;
  const auto found = index_->places.find(key);
  return found == index_->places.end() ? size() : found->second;
}

Json Json::pick(std::initializer_list<const char*> keys) const {
  Json picked = object();
  for (const char* key : keys) {
    if (member(key).has_value()) picked.set(key, member(key));
  }
  return picked;
}

Json& Json::put(std::string_view key, Json value) {
  constexpr std::size_t usual_members = 4;
  if (!value.present()) return *this;
  if (!is_object()) reset(Kind::object);
  const std::size_t index = find(key);
  value.key_ = key;
  if (index < size()) {
    children_[index] = std::move(value);
  } else {
    children_.reserve(usual_members);
    children_.push_back(std::move(value));
  }
  return *this;
}

Json& Json::set(const char* key, const Json& value) { return put(key, value); }
Json& Json::set(const char* key, Json&& value) { return put(key, std::move(value)); }
Json& Json::set(const char* key, std::string_view text) { return put(key, of_string(text)); }
Json& Json::set(const char* key, const std::string& text) { return set(key, std::string_view(text)); }
Json& Json::set(const char* key, const char* text) { return put(key, of_string(text)); }
Json& Json::set_if_any(const char* key, std::string_view text) { return text.empty() ? *this : set(key, text); }
Json& Json::set_number(const char* key, double value) { return put(key, of_number(value)); }
Json& Json::set_bool(const char* key, bool value) { return put(key, of_bool(value)); }
Json& Json::set_if_true(const char* key, bool value) { return value ? set_bool(key, true) : *this; }

Json& Json::push(const Json& value) { return push(Json(value)); }

Json& Json::push(Json&& value) {
  if (!is_array()) reset(Kind::array);
  children_.push_back(std::move(value));
  return *this;
}

Json& Json::add(Kind kind, std::string_view key, std::string_view text) {
  Json& child = children_.emplace_back();
  child.kind_ = kind;
  child.key_.append(key);
  child.text_.assign(text);
  return child;
}

Json& Json::ensure(const char* key, Kind kind) {
  if (member(key).kind() != kind) put(key, Json(kind));
  return children_[find(key)];
}

void Json::insert(std::size_t index, std::string_view key, Json value) {
  if (index < size()) index_.reset();
  children_.emplace_back();
  for (std::size_t place = size() - 1; place > index; --place) children_[place] = std::move(children_[place - 1]);
  value.key_ = key;
  children_[index] = std::move(value);
}

Json Json::remove(std::size_t index) {
  index_.reset();
  Json removed = std::move(children_[index]);
  for (; index + 1 < size(); ++index) children_[index] = std::move(children_[index + 1]);
  children_.pop_back();
  return removed;
}

Json Json::replace(std::size_t index, Json value) {
  value.key_ = children_[index].key_;
  return std::exchange(children_[index], std::move(value));
}

void Json::erase(std::string_view key) {
  if (const std::size_t index = find(key); index < size()) remove(index);
}

void Json::append_text(std::string_view text) { text_.append(text); }

void Json::reset(Kind kind, std::string_view text) {
  kind_ = kind;
  text_.assign(text);
  if (children_.empty()) return;  // Every delta of a stream resets a string, which is spared the two calls.
  index_.reset();
  children_.clear();
}

void Json::merge(const Json& other, bool deep) {
  if (!other.is_object()) return;
  if (size() == 0) {
    reset(Kind::object);
    children_ = Json(other).children_;
    return;
  }
  for (const Json& value : other) {
    const std::size_t index = find(value.key());
    if (deep && value.is_object() && at(index).is_object()) {
      children_[index].merge(value, true);
    } else {
      put(value.key(), value);
    }
  }
}

void Json::share_text_with(const Json& other) {
  if (string().size() >= SharedText::long_size && string() == other.string()) text_ = other.text_;
  for (std::size_t index = 0; index < size(); ++index) {
    Json& child = children_[index];
    child.share_text_with(is_object() ? other.member(child.key()) : other.at(index));
  }
}

Json Json::unshared() const {
  Json copy(kind_, text_.view());
  copy.key_ = key_;
  copy.children_.reserve(size());
  for (const Json& child : children_) copy.children_.push_back(child.unshared());
  return copy;
}

std::size_t Json::weight() const {
  constexpr std::size_t bytes_for_each_value = 64;
  std::size_t bytes = bytes_for_each_value + key_.size() + text_.view().size();
  for (const Json& child : children_) bytes += child.weight();
  return bytes;
}

std::uint64_t Json::hash() const {
  const auto mixed = [](std::uint64_t hash, std::uint64_t more) {
    const auto bytes = std::bit_cast<std::array<char, sizeof more>>(more);
    return hash_of({bytes.data(), bytes.size()}, hash);
  };
  std::uint64_t hash = mixed(text_.hash(), static_cast<std::uint64_t>(kind_));
  for (const Json& child : children_) hash = mixed(hash_of(child.key_, hash), child.hash());
  return hash;
}

bool Json::operator==(const Json& other) const {
  if (kind_ != other.kind_ || size() != other.size()) return false;
  if (!is_object() && text_.view() != other.text_.view()) return is_number() && number() == other.number();
  for (std::size_t index = 0; index < size(); ++index) {
    const Json& mine = children_[index];
    const bool same_place = is_array() || mine.key() == other.at(index).key();
    if (mine != (same_place ? other.at(index) : other.member(mine.key()))) return false;
  }
  return true;
}

void Json::write(Buffer& out) const {
  if (is_string()) return write_json_string(out, text_.view());
  if (is_array() || is_object()) return write_from(0, out);
  out += has_value() ? text_.view() : "null";
}

void Json::write_from(std::size_t first, Buffer& out) const {
  out += is_array() ? '[' : '{';
  for (std::size_t index = first; index < size(); ++index) {
    const Json& child = children_[index];
    if (index > first) out += ',';
    if (is_object()) {
      write_json_string(out, child.key_);
      out += ':';
    }
    child.write(out);
  }
  out += is_array() ? ']' : '}';
}

std::string Json::dump() const {
  Buffer out;
  write(out);
  return std::string(out);
}

void write_json_string(Buffer& out, std::string_view text) {
  append_json_text(out += '"', text);
  out += '"';
}

void append_json_text(Buffer& out, std::string_view text) {
  std::size_t copied = 0;
  for (std::size_t index = 0; (index = find_json_escapable(text, index)) < text.size(); ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    const char32_t unit = byte == 0xED ? utf8::leading_surrogate(text.substr(index)) : byte;
    if (byte == 0xED && unit == 0) continue;
    out += std::string_view(text.data() + copied, index - copied);
    out += '\\';
    if (byte == '"' || byte == '\\' || byte == '\n') {
      out += byte == '\n' ? 'n' : text[index];
    } else {
      out += 'u';
      for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[unit >> shift & 0xF];
    }
    if (byte == 0xED) index += 2;
    copied = index + 1;
  }
  out += std::string_view(text.data() + copied, text.size() - copied);
}

}  // namespace runglass
