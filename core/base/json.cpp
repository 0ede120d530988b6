#include "base/json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/byte_search.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {

[[gnu::noinline]] Json::Json() = default;
Json::Json(Kind kind, std::string_view text) : kind_(kind), text_(text) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(const Json& other) { return *this = Json(other); }

Json& Json::operator=(Json&& source) noexcept {
  Json other(std::move(source));  // The source may be a part of this value.
  kind_ = other.kind_;
  key_.swap(other.key_);
  text_.swap(other.text_);
  children_.swap(other.children_);
  return *this;
}

Json Json::of_string(std::string_view text) { return Json(Kind::string, text); }
Json Json::of_bool(bool value) { return Json(Kind::boolean, value ? "true" : "false"); }
Json Json::array() { return Json(Kind::array); }
Json Json::object() { return Json(Kind::object); }

Json Json::typed(const char* type) { return std::move(object().set("type", type)); }

// To nine places, which serves counts, times and prices.
Json Json::of_number(double value) {
  constexpr double largest = 9e18;
  constexpr double places = 1e9;
  if (!(std::abs(value) < largest)) return Json(Kind::null);
  const bool whole = value == std::trunc(value) || std::abs(value) * places >= largest;
  const auto digits = static_cast<std::uint64_t>(std::nearbyint(std::abs(whole ? value : value * places)));
  return Json(Kind::number, concat({value < 0 ? "-" : "", decimal(digits), whole ? "" : "e-9"}));
}

// Out of line, or each of its many uses would carry the test for first use.
[[gnu::noinline]] const Json& Json::none() {
  static const Json absent;
  return absent;
}

// Exact up to 15 digits, which is all that the core computes with: other numbers pass through as spelled.
double Json::number(double otherwise) const {
  if (!is_number()) return otherwise;
  const char* const spelling = text_.c_str();
  const char* at = spelling + (*spelling == '-' || *spelling == '+' ? 1 : 0);
  double value = 0;
  double exponent = 0;
  for (bool fraction = false; *at != '\0' && *at <= '9'; ++at) {
    if (*at != '.') value = value * 10 + (*at - '0');
    if (fraction) --exponent;
    fraction = fraction || *at == '.';
  }
  if (*at != '\0') exponent += Json(Kind::number, at + 1).number();
  double scale = 1;
  for (int left = static_cast<int>(std::min(std::abs(exponent), 308.0)); left > 0; --left) scale *= 10;
  return (*spelling == '-' ? -1 : 1) * (exponent < 0 ? value / scale : value * scale);
}

std::uint32_t Json::count(std::uint32_t otherwise) const {
  const double value = number(-1);
  return value < 0 ? otherwise : static_cast<std::uint32_t>(std::min<double>(value, UINT32_MAX));
}

std::string Json::text() const { return kind_ == Kind::null || is_array() || is_object() ? dump() : text_; }

const Json& Json::at(std::size_t index) const { return index < size() ? children_[index] : none(); }

// The table's first word counts the members that it holds. Each other is 0, or a member's index plus one.
// Members that were appended are entered here, and whatever moves a member clears the table.
std::size_t Json::find_by_hash(std::string_view key) const {
  constexpr std::size_t word = sizeof(std::uint32_t);
  if (text_.size() < 2 * word * size()) text_.assign(4 * word * size(), '\0');
  auto* const table = reinterpret_cast<std::uint32_t*>(text_.data());
  const auto slot_of = [&](std::string_view name) -> std::uint32_t& {
    for (auto hash = static_cast<std::uint32_t>(hash_of(name));; ++hash) {
      std::uint32_t& slot = table[1 + hash % (text_.size() / word - 1)];
      if (slot == 0 || children_[slot - 1].key_ == name) return slot;
    }
  };
  for (std::uint32_t& held = table[0]; held < size(); ++held) slot_of(children_[held].key_) = held + 1;
  const std::uint32_t found = slot_of(key);
  return found == 0 ? size() : found - 1;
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
  child.text_.append(text);
  return child;
}

Json& Json::ensure(const char* key, Kind kind) {
  if (member(key).kind() != kind) put(key, Json(kind));
  return children_[find(key)];
}

void Json::insert(std::size_t index, std::string_view key, Json value) {
  if (index < size()) text_.clear();
  children_.emplace_back();
  for (std::size_t place = size() - 1; place > index; --place) children_[place] = std::move(children_[place - 1]);
  value.key_ = key;
  children_[index] = std::move(value);
}

Json Json::remove(std::size_t index) {
  if (is_object()) text_.clear();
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

void Json::append_text(std::string_view text) { text_ += text; }

void Json::reset(Kind kind, std::string_view text) {
  kind_ = kind;
  text_.clear();
  text_.append(text);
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

bool Json::operator==(const Json& other) const {
  if (kind_ != other.kind_ || size() != other.size()) return false;
  if (!is_object() && text_ != other.text_) return is_number() && number() == other.number();
  for (std::size_t index = 0; index < size(); ++index) {
    const Json& mine = children_[index];
    const bool same_place = is_array() || mine.key() == other.at(index).key();
    if (mine != (same_place ? other.at(index) : other.member(mine.key()))) return false;
  }
  return true;
}

void Json::write(Buffer& out) const {
  if (is_string()) return write_json_string(out, text_);
  if (!is_array() && !is_object()) {
    out += has_value() ? text_.c_str() : "null";
    return;
  }
  out += is_array() ? '[' : '{';
  for (const Json& child : children_) {
    if (&child != begin()) out += ',';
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
