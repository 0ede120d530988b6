#pragma once

#include <cstdint>
#include <map>

#include "base/json.hpp"

namespace runglass {

// Puts a run's events in the order of their `sequence`, from 1.
class Ordering {
 public:
  // Whether the event is next. One that is early is held, and one that came before is dropped.
  bool admit(const Json& event);
  // A held event that is now next, or an absent value.
  Json release();
  void restart(std::uint32_t next = 1);
  std::size_t held() const { return held_count_; }
  std::size_t held_bytes() const { return held_bytes_; }

 private:
  std::uint32_t next_ = 1;
  std::size_t held_count_ = 0;
  std::size_t held_bytes_ = 0;
  Json held_;
  // For each sequence number that is held, its index in `held_` plus one.
  std::map<std::uint64_t, std::uint64_t> places_;
};

}  // namespace runglass
