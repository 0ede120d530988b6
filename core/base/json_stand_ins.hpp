#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "base/json.hpp"

namespace runglass {

// Rewrites a JSON text so that nlohmann_json can read it, and afterwards puts back what was taken out:
//
// - Half a surrogate pair, which it refuses and streams do send. The escape becomes a mark and its four digits.
// - A number too large for a double, such as 1e999, which it refuses too. It becomes a small one with an exponent.
// - A long run of ASCII with no escapes inside a string, such as a screenshot or a line of prose, which it would copy
//   twice, a byte at a time. It becomes a mark and a full stop.
//
// The mark is the noncharacter U+FDD0. Where the text has that itself, it is rewritten like a surrogate, so that every
// mark in the rewritten text is ours. The rewritten text is valid only where the original is.
class JsonStandIns {
 public:
  // The original must outlive this.
  explicit JsonStandIns(std::string_view original);

  std::string_view text() const { return text_; }
  // Takes the document that was read from `text()`.
  void restore(Json& document);

 private:
  void write_string(std::string_view rest);
  void write_number(std::string_view token);
  std::string restored(std::string_view text);

  Buffer text_;
  std::vector<std::string_view> taken_;  // The long runs and large numbers, in the order of the text.
  std::size_t restored_ = 0;
};

}  // namespace runglass
