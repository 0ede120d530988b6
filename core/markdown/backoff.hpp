#pragma once

#include "markdown/node.hpp"

namespace runglass::markdown {

// Keeps rereading linear: a long stretch that was read without result is read again once the text has grown by a
// fraction of it. A short one is read again at once.
class Backoff {
 public:
  bool is_due(Offset text_size) const { return text_size >= due_; }
  void wait(Offset text_size, Offset stretch) { due_ = stretch < short_stretch ? 0 : text_size + stretch / fraction; }

 private:
  static constexpr Offset short_stretch = 256;
  static constexpr Offset fraction = 16;

  Offset due_ = 0;
};

}  // namespace runglass::markdown
