#include "trust/sentence_gate.hpp"

#include <algorithm>

namespace runglass::trust {

void SentenceGate::push(const std::string& text) {
  if (!ended_ && !failed_) text_ += text;
}

std::string SentenceGate::next_check() {
  if (state() != State::waiting || (whole_ && !ended_)) return {};
  checking_.end = std::max(checking_.begin, whole_ ? markdown::size_of(text_) : splitter_.next(text_, ended_));
  return std::string(checking_.of(text_));
}

bool SentenceGate::settle(bool passed) {
  if (state() != State::checking) return false;
  failed_ = !passed;
  checking_.begin = checking_.end;
  return passed;
}

SentenceGate::State SentenceGate::state() const {
  if (failed_) return State::failed;
  if (!checking_.empty()) return State::checking;
  return ended_ && checking_.end == text_.size() ? State::passed : State::waiting;
}

}  // namespace runglass::trust
