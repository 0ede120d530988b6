#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "inspect/console/projections.hpp"

namespace runglass {

// Writes a run as text for `runglass tail`. It only appends, so it reads the same in a pipe or a file.
class Tail {
 public:
  // The journal must be new, so that the transitions which its state has so far are history, and are not written.
  Tail(const Journal& journal, bool colours) : colours_(colours), transitions_(journal.state().transitions.size()) {}

  // Writes what has happened since the last call.
  void follow(const Journal& journal, const Privacy& privacy);
  std::string take() { return std::exchange(out_, {}); }
  void end_line();

 private:
  // How much of a text or reasoning part has been written.
  struct Prose {
    const Part* part;
    std::size_t written;
    std::uint32_t rewrites;
  };

  void write_line(std::string_view label, std::string_view text, const char* colour);
  void write_prose(const Part& part, std::string_view text);
  void write_row(const Journal& journal, const Privacy& privacy, RowId id);
  void write_call(const Journal& journal, const Privacy& privacy, const Transition& change);
  void follow_parts(const State& state, const Privacy& privacy);
  void follow_usage(const Usage& usage);

  bool colours_;
  std::string out_;
  const Part* line_of_ = nullptr;  // The text that the unfinished line belongs to.
  const Message* answer_ = nullptr;
  std::size_t parts_ = 0;  // Like `rows_` and `transitions_`, this counts those that have been dealt with.
  std::vector<Prose> prose_;
  Usage usage_;
  std::size_t rows_ = 0;
  std::size_t transitions_;
};

}  // namespace runglass
