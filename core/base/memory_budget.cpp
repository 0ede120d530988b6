#include "base/memory_budget.hpp"

#include <algorithm>
#include <utility>

namespace runglass {
namespace {

// Both are shares of the limit: 14 MiB and 56 MiB by default.
constexpr std::size_t growth_share = 32;
constexpr std::size_t copy_share = 8;
// Enough to read a short answer, however low the limit is.
constexpr std::size_t growth_min = 256U << 10U;

std::size_t minus(std::size_t total, std::size_t part) { return total - std::min(total, part); }

}  // namespace

void MemoryBudget::renew() {
  renewing_ = true;
  copied_ = 0;
}

void MemoryBudget::renew_for_loading(const Limits& limits) {
  renew();
  kept_ = std::size_t{limits.memory_bytes} + limits.memory_bytes / 2;
}

bool MemoryBudget::is_exceeded(const Limits& limits) {
  if (std::exchange(renewing_, false)) kept_ = in_use_;
  return in_use_ > ceiling(limits);
}

std::size_t MemoryBudget::ceiling(const Limits& limits) const {
  return std::max<std::size_t>(limits.memory_bytes, kept_ + std::max(limits.memory_bytes / growth_share, growth_min));
}

std::size_t MemoryBudget::copy_room(const Limits& limits) const {
  return std::min(minus(limits.memory_bytes / copy_share, copied_), minus(ceiling(limits), in_use_));
}

void MemoryBudget::note_patch(std::size_t copied, std::size_t dropped) { copied_ = minus(copied_ + copied, dropped); }

}  // namespace runglass
