#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace runglass {

// Numbers by hash, all 0 at first. std::unordered_map would cost every page 2 kB, and each event an allocation.
class HashTable {
 public:
  // The reference lasts until the next call.
  std::uint64_t& operator[](std::uint64_t key);
  void clear();

 private:
  struct Slot {
    std::uint64_t key = 0;  // Free while it is 0.
    std::uint64_t value = 0;
  };

  Slot& slot_for(std::uint64_t key);
  void grow();

  std::vector<Slot> slots_;
  std::uint64_t value_of_zero_ = 0;
  std::size_t room_ = 0;  // For new keys, before it must grow.
};

}  // namespace runglass
