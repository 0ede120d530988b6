#pragma once

#include <cstddef>

#include "base/limits.hpp"

namespace runglass {

// Holds one conversation to `limits.memory_bytes`.
//
// Only the allocator knows what memory is really in use, and the core has none of its own. So the figure is an input,
// like the time: the host measures it, and reports it before each call. That catches everything that grows with the
// bytes that arrive. A JSON Patch can also grow a value without bound inside one call, by copying it, so copies are
// weighed before they are made.
class MemoryBudget {
 public:
  void report_use(std::size_t bytes) { in_use_ = bytes; }
  // The user has acted. What the conversation holds by the next report is kept, and it may grow a little from there
  // even if that is past the limit. A conversation that has reached its limit can so still be answered.
  void renew();
  // As `renew`, for a stored entry. A conversation that went on past its limit must still open.
  void renew_for_loading(const Limits& limits);
  // Call before each piece of a response.
  bool is_exceeded(const Limits& limits);

  // How much more patches may copy.
  std::size_t copy_room(const Limits& limits) const;
  void note_patch(std::size_t copied, std::size_t dropped);

 private:
  std::size_t ceiling(const Limits& limits) const;

  std::size_t in_use_ = 0;
  std::size_t kept_ = 0;    // What was in use when the budget was last renewed.
  std::size_t copied_ = 0;  // By patches since then, less what they have dropped again.
  bool renewing_ = true;
};

}  // namespace runglass
