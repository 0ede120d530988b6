#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "inspect/secret_fields.hpp"

namespace runglass {

// Every text that the console shows goes through here. It hides secrets, and cuts a value at `payloadBytes`.
class Privacy {
 public:
  explicit Privacy(const Json& settings);

  // Hides secrets, and cuts nothing.
  std::string redacted(std::string_view text) const;
  // Hides secrets, and cuts a long text.
  std::string text(std::string_view text) const;
  // The same for a value, as JSON text. The page's paths may start with `key`. A missing value gives an empty text.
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
  bool lets_through(char c);

  std::size_t bytes_max_;
  std::size_t size_ = 0;
  std::uint8_t digits_left_ = 0;  // Of a \uXXXX escape, which must not be cut in two.
  bool in_string_ = false;
  bool escaped_ = false;
  bool cutting_ = false;
};

}  // namespace runglass
