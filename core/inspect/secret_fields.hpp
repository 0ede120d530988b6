#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/json_walk.hpp"
#include "inspect/marks.hpp"

namespace runglass {

// The keys of one of the page's paths, outermost first. `*` stands for any.
using Path = std::vector<std::string>;

// A string of a document that may be a fragment of a longer text.
struct Fragment {
  std::size_t begin;
  std::size_t end;
  std::string field;
};

// Marks the secrets in one text, which may be JSON or hold some, also inside its strings.
class SecretFields {
 public:
  // `nesting` counts the strings that the text is inside of.
  SecretFields(std::string_view text, std::span<const Path> paths, std::uint32_t nesting);

  // With `fragments`, strings that may be such are listed there and not judged.
  Marks find(std::vector<Fragment>* fragments = nullptr);

 private:
  struct Level {
    bool secret = false;
    bool names_secret = false;  // As in { "name": "Authorization", "value": ... }.
    bool in_history = false;
  };

  void enter_key();
  bool is_on(const Path& path) const;
  void read_value(std::vector<Fragment>* fragments);
  void search_string();

  std::string_view text_;
  std::span<const Path> paths_;
  std::uint32_t nesting_;
  JsonWalk walk_;
  Marks marks_;
  std::vector<Level> levels_;  // One for each of the walk's keys.
};

}  // namespace runglass
