#pragma once

#include <cstdint>
#include <string>

#include "trust/sentences.hpp"

namespace runglass::trust {

// Holds a text back until the page's check has passed it. Checks run one at a time, in order, and the first that
// fails closes the gate for good: later sentences would be read without the one that they rest on.
class SentenceGate {
 public:
  enum class State : std::uint8_t { waiting, checking, passed, failed };

  // With `whole`, the finished text is checked as one.
  explicit SentenceGate(bool whole) : whole_(whole) {}

  void push(const std::string& text);
  void end() { ended_ = true; }
  // Starts the next check and gives its text, or gives nothing if none is due.
  std::string next_check();
  // Ends the running check, and says whether its text may show.
  bool settle(bool passed);

  State state() const;

 private:
  bool whole_;
  bool ended_ = false;
  bool failed_ = false;
  std::string text_;
  SentenceSplitter splitter_;
  // The text that is being checked. Between checks it is empty, and stands at the end of what has passed.
  markdown::Span checking_;
};

}  // namespace runglass::trust
