#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace runglass {

// Reads JSON that arrives in pieces into a value that only ever grows at its end. A string shows as it
// arrives; a key, number or literal once it is whole. A text that turns out not to be JSON becomes a string.
class PartialJson {
 public:
  // Gives false, and reads no further, once the value nests too deeply or has too many values.
  bool append(std::string_view piece, std::size_t depth_max, std::uint32_t values_max = UINT32_MAX);
  // No more will come. No text at all stands for an empty object.
  void finish();
  // Takes a value that came whole.
  void assign(const Json& value);
  void restart(bool as_text);
  void read_as_text();

  const Json& value() const { return value_; }
  const std::string& source() const { return source_; }
  bool is_whole() const { return expect_ == Expect::nothing; }
  bool is_text() const { return expect_ == Expect::text; }
  std::uint32_t values_read() const { return values_read_; }
  // How often the value was replaced and not just added to. A view must then read all of it again.
  std::uint32_t rewrites() const { return rewrites_; }

 private:
  enum class Expect : std::uint8_t { value, first_value, key, first_key, colon, comma, string, scalar, nothing, text };

  std::size_t read_string(std::string_view rest);
  bool read_escape();
  bool read_structure(char c);
  bool end_scalar();
  void add_to_string(std::string_view text, bool last = false);
  Json& add(Json::Kind kind, std::string_view text = {});
  Json& container() { return nested_.empty() ? value_ : *nested_.back(); }
  void end_value() { expect_ = depth_ == 0 ? Expect::nothing : Expect::comma; }

  Json value_;
  std::string source_;
  std::vector<Json*> nested_;  // The open containers below the root. Only the last one grows, so none moves.
  std::size_t depth_ = 0;
  Expect expect_ = Expect::value;
  bool in_key_ = false;
  std::string key_;
  std::string half_;   // A high surrogate, held back so that what shows is never rewritten.
  std::string token_;  // An unfinished escape, number or literal.
  std::uint32_t values_read_ = 0;
  std::uint32_t rewrites_ = 0;
};

}  // namespace runglass
