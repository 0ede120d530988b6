#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "base/json_parse.hpp"
#include "base/json_tokens.hpp"

namespace runglass {

// Reads one document after another. Most events of a stream repeat a recent one except for a string or a number.
// So it keeps the last few with their texts, and where a new text has the shape of one, reads only what differs.
class JsonSequence {
 public:
  JsonSequence() = default;
  JsonSequence(const JsonSequence&) = delete;
  JsonSequence& operator=(const JsonSequence&) = delete;

  // As `parse_json`. The document lasts until the next call.
  JsonParse read(std::string_view text, std::size_t depth_max);
  const Json& document() const { return *document_; }

 private:
  // A string or a number that is no key, and its place in the text.
  struct Leaf {
    Json* value;
    std::size_t start;
    std::size_t end;
  };
  struct Shape {
    Json document;
    Buffer text;
    std::vector<Leaf> leaves;  // Empty if the shape is not in use.
    std::size_t last_used = 0;
  };
  struct Change {
    std::size_t leaf;
    JsonToken token;
  };

  bool find_changes(const Shape& shape, std::string_view text);
  bool apply_changes(Shape& shape, std::string_view text);
  JsonParse use(Shape& shape, std::string_view text);
  static void find_leaves(Json& value, std::string_view text, std::size_t& at, std::vector<Leaf>& leaves);

  std::array<Shape, 4> shapes_;
  Shape* latest_ = shapes_.data();
  std::size_t reads_ = 0;
  std::vector<Change> changes_;
  Json long_document_;
  const Json* document_ = &long_document_;
};

}  // namespace runglass
