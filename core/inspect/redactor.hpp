#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/secret_fields.hpp"

namespace runglass {

// Overwrites the secrets in a log. Nothing moves or changes size and JSON stays JSON, so the log replays through
// the same states. A secret is found even if it is split over chunks, deltas or the bodies of a resumed stream.
class Redactor {
 public:
  // Also hides every value under this path, which is keys joined by dots.
  void add_path(std::string_view path);
  // Adds the options or an action, as JSON.
  void add_document(std::string_view json);
  // Adds a chunk of the body that answers this request.
  void add_chunk(std::uint32_t request, std::string_view bytes);

  // Gives all documents and chunks with their secrets hidden, end to end in the order in which they were added.
  std::string redacted() const;

 private:
  // A document, or all the chunks of one body joined together.
  struct Source {
    bool is_body;
    std::uint32_t request;
    std::string bytes;
  };
  // Where one added document or chunk lies in its source.
  struct Piece {
    std::size_t source;
    std::size_t begin;
    std::size_t size;
  };

  std::vector<Path> paths_;
  std::vector<Source> sources_;
  std::vector<std::size_t> bodies_;  // The sources that further chunks may be added to.
  std::vector<Piece> pieces_;
};

}  // namespace runglass
