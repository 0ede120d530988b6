#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "base/shared_text.hpp"

namespace runglass {

// A JSON value that no input can make throw: what is absent, or of another kind, reads as empty.
// Members keep their order and numbers their digits, so opaque values go back to a server as they came.
// A copy has members and elements of its own, but shares long strings with the original.
// The `noinline` members are called in hundreds of places, where the compiler would otherwise copy them into each.
class Json {
 public:
  enum class Kind : std::uint8_t { absent, null, boolean, number, string, array, object };

  [[gnu::noinline]] Json();
  [[gnu::noinline]] explicit Json(Kind kind, std::string_view text = {});
  Json(const Json& other);
  [[gnu::noinline]] Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  [[gnu::noinline]] ~Json();

  static Json of_string(std::string_view text);
  // An object that starts with this `type`.
  static Json typed(const char* type);
  static Json of_number(double value);
  static Json of_bool(bool value);
  [[gnu::noinline]] static Json array();
  [[gnu::noinline]] static Json object();
  static const Json& none();

  Kind kind() const { return kind_; }
  bool present() const { return kind_ != Kind::absent; }
  bool has_value() const { return present() && kind_ != Kind::null; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_number() const { return kind_ == Kind::number; }
  bool is_array() const { return kind_ == Kind::array; }
  bool is_object() const { return kind_ == Kind::object; }
  bool is_true() const { return kind_ == Kind::boolean && text_.view().size() == 4; }
  bool is_false() const { return kind_ == Kind::boolean && !is_true(); }

  std::string_view string() const { return is_string() ? text_.view() : std::string_view(); }
  // A number as it was written.
  std::string_view spelling() const { return is_number() ? text_.view() : std::string_view(); }
  double number(double otherwise = 0) const;
  // A number that is not negative, capped to what 32 bits hold.
  std::uint32_t count(std::uint32_t otherwise = 0) const;
  // A string's content, or any other value as JSON text.
  std::string text() const;

  // An object's members and an array's elements are its children. Each member holds its own key.
  [[gnu::noinline]] std::string_view key() const { return key_; }
  [[gnu::noinline]] std::size_t size() const { return children_.size(); }
  const Json* begin() const { return children_.data(); }
  const Json* end() const { return children_.data() + children_.size(); }
  [[gnu::noinline]] const Json& at(std::size_t index) const;
  const Json& back() const { return at(size() - 1); }
  // A member, a member that is a string, and whether a member is this string. They take C strings to keep their many
  // call sites small. For an object that may be large, use `member`, which has an index.
  const Json& operator[](const char* key) const;
  std::string_view string(const char* key) const;
  bool is(const char* key, const char* value) const;
  const Json& member(std::string_view key) const;
  // An object of those of the members that have a value.
  Json pick(std::initializer_list<const char*> keys) const;

  // These add or replace a member or an element, and give this value back so that calls can be chained. Setting an
  // absent value does nothing.
  Json& set(const char* key, const Json& value);
  Json& set(const char* key, Json&& value);
  Json& set(const char* key, std::string_view text);
  Json& set(const char* key, const std::string& text);
  Json& set(const char* key, const char* text);
  [[gnu::noinline]] Json& set_if_any(const char* key, std::string_view text);
  Json& set_number(const char* key, double value);
  Json& set_bool(const char* key, bool value);
  [[gnu::noinline]] Json& set_if_true(const char* key, bool value);
  Json& put(std::string_view key, Json value);
  Json& push(const Json& value);
  Json& push(Json&& value);
  // Appends without looking for the key, and gives the new child.
  [[gnu::noinline]] Json& add(Kind kind, std::string_view key = {}, std::string_view text = {});
  // The member, made empty of that kind if it is missing or of another.
  Json& ensure(const char* key, Kind kind);
  // Gives a child to change in place. Changing its key is safe only before the first look-up in this object.
  Json& edit(std::size_t index) { return children_[index]; }
  void insert(std::size_t index, std::string_view key, Json value);
  // These two give the child that was at the index.
  Json remove(std::size_t index);
  Json replace(std::size_t index, Json value);
  void erase(std::string_view key);
  // The member's index, or size().
  std::size_t find(std::string_view key) const;
  void rename(std::string_view key) { key_ = key; }
  void append_text(std::string_view text);
  [[gnu::noinline]] void reset(Kind kind, std::string_view text = {});
  // Takes the members of `other`, and merges objects within objects if `deep`.
  void merge(const Json& other, bool deep);

  // Where both values have the same long string at the same path, this one gives up its own copy of it.
  void share_text_with(const Json& other);
  // A copy that shares nothing with this value.
  Json unshared() const;
  // About how many bytes of memory `unshared()` would take. It is the same on every platform.
  std::size_t weight() const;
  // Changes whenever `dump()` would, but does not read a long string twice.
  std::uint64_t hash() const;

  // Compares by value, whatever the order of members.
  bool operator==(const Json& other) const;

  void write(Buffer& out) const;
  // Writes an array or an object without the children that come before `first`.
  void write_from(std::size_t first, Buffer& out) const;
  std::string dump() const;

 private:
  struct MemberIndex;

  std::size_t find_in_index(std::string_view key) const;

  Kind kind_ = Kind::absent;
  std::string key_;
  SharedText text_;  // A string's content, or the spelling of a number or a boolean.
  std::vector<Json> children_;
  mutable std::unique_ptr<MemberIndex> index_;  // Made when a member of a large object is first looked up.
};

// Both append the text as a JSON string, the first with its quotes.
void write_json_string(Buffer& out, std::string_view text);
void append_json_text(Buffer& out, std::string_view text);

}  // namespace runglass
