#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "base/json_reader.hpp"

namespace runglass {

// Reads one document after another. Most events of a stream are the last one again but for a string or a number,
// so it compares the two texts and reads only those.
class JsonSequence {
 public:
  JsonSequence() = default;
  JsonSequence(const JsonSequence&) = delete;
  JsonSequence& operator=(const JsonSequence&) = delete;

  // As `parse_json`.
  JsonParse read(std::string_view text, std::size_t depth_max);
  const Json& document() const { return document_; }

 private:
  static constexpr std::size_t compared_size_max = 2048;

  bool read_changes(std::string_view text);

  Json document_;
  Buffer last_;
  JsonLeaves leaves_;
};

}  // namespace runglass
