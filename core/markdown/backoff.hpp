#pragma once

#include "markdown/node.hpp"

namespace runglass::markdown {

// Decides when to read again a stretch of text that could not be decided yet. Reading a long one after every piece
// would take quadratic time, so it waits until the text has grown by a fraction of the stretch. A short one never
// waits.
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
