#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "inspect/secret_fields.hpp"

namespace runglass {

// What the console lets out of a run: no secrets, and no more of one value than `payloadBytes`.
class Privacy {
 public:
  explicit Privacy(const Json& settings);

  // Of any size.
  std::string redacted(std::string_view text) const;
  std::string text(std::string_view text) const;
  // The value as JSON, hidden as it would be under that key of an event. Empty if there is none.
  std::string payload(const char* key, const Json& value) const;

 private:
  std::string cut(std::string text) const;

  std::vector<Path> paths_;
  std::size_t bytes_max_;
};

// Shortens the long strings in the JSON of a body or a document, however that is split into chunks.
class StringCutter {
 public:
  explicit StringCutter(std::size_t bytes_max) : bytes_max_(bytes_max) {}

  std::string pass(std::string_view chunk);

 private:
  bool keeps(char c);

  std::size_t bytes_max_;
  std::size_t size_ = 0;
  std::uint8_t digits_left_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool cutting_ = false;
};

}  // namespace runglass
