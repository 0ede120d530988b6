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

// A path whose values the page wants hidden, as its keys from the outermost in. `*` stands for any key.
using Path = std::vector<std::string>;

// The place of a string that may be one delta of a streamed text.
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

  // If `fragments` is given, strings that may be deltas are listed there instead of being searched.
  Marks find(std::vector<Fragment>* fragments = nullptr);

 private:
  // What is known of the member that is being read, at one depth of objects.
  struct Level {
    bool secret = false;        // Its whole value is hidden.
    bool names_secret = false;  // An earlier member named a secret, as in { "name": "Authorization", "value": ... }.
    bool in_history = false;    // It is under `messages`, where texts are whole and not deltas.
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
