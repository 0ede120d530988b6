#include "base/hash_table.hpp"

#include <utility>

namespace runglass {

std::uint64_t& HashTable::operator[](std::uint64_t key) {
  if (key == 0) return value_of_zero_;
  if (room_ == 0) grow();
  Slot& slot = slot_for(key);
  if (slot.key != key) --room_;
  slot.key = key;
  return slot.value;
}

void HashTable::clear() { *this = {}; }

HashTable::Slot& HashTable::slot_for(std::uint64_t key) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  for (std::size_t place = key * golden_ratio >> 32;; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.key == key || slot.key == 0) return slot;
  }
}

// It is never more than half full.
void HashTable::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 16 : slots_.size() * 2));
  room_ = (slots_.size() - old.size()) / 2;
  for (const Slot& slot : old) {
    if (slot.value != 0) slot_for(slot.key) = slot;
  }
}

}  // namespace runglass
