#pragma once

#include <cstdint>
#include <string_view>

#include "base/json.hpp"
#include "wire/replay_filter.hpp"

namespace runglass {

// The code of a failure that is the page's own, so the server is still at work.
inline constexpr std::string_view too_many_held_events = "too_many_held_events";

// Puts a run's events in the order of their `sequence`, from 1.
class Ordering {
 public:
  // Whether the event is next. One that is early is held, and one that came before is dropped.
  bool admit(const Json& event);
  // A held event that is now next, or an absent value.
  Json release();
  void restart(std::uint32_t next = 1);
  std::size_t held() const { return held_count_; }

 private:
  std::uint32_t next_ = 1;
  std::size_t held_count_ = 0;
  Json held_;
  HashTable places_;  // From 1, by sequence number.
};

}  // namespace runglass
