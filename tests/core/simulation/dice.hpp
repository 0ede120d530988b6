#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace runglass::simulation {

// The standard's distributions differ between libraries, and a seed must mean the same natively and in wasm.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(engine_() % bound); }
  bool one_in(std::size_t bound) { return below(bound) == 0; }
  template <typename List>
  auto& pick(List& list) {
    return *std::next(std::begin(list), below(std::size(list)));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace runglass::simulation
