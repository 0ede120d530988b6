#include "wire/native/ordering.hpp"

namespace runglass {

bool Ordering::admit(const Json& event) {
  const std::uint32_t sequence = event["sequence"].count();
  if (sequence > next_ && places_[sequence] == 0) {
    places_[sequence] = held_.push(event).size();
    ++held_count_;
    held_bytes_ += event.dump().size();
  }
  if (sequence != next_) return sequence == 0;
  ++next_;
  return true;
}

Json Ordering::release() {
  if (held_count_ == 0 || places_[next_] == 0) return {};
  Json event = held_.replace(places_[next_++] - 1, {});
  held_bytes_ -= event.dump().size();
  if (--held_count_ == 0) held_ = {};
  return event;
}

void Ordering::restart(std::uint32_t next) {
  next_ = next;
  held_count_ = held_bytes_ = 0;
  held_ = {};
  places_.clear();
}

}  // namespace runglass
