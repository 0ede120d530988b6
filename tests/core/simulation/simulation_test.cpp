// SIMULATION_FIRST and SIMULATION_SEEDS choose the seeds.
#include <gtest/gtest.h>

#include <cstdlib>

#include "simulation/world.hpp"

namespace runglass::simulation {
namespace {

std::uint32_t setting(const char* name, std::uint32_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : parse_json(value).count(otherwise);
}

TEST(Simulation, KeepsTheRulesUnderFaultsAndThenSettles) {
  const std::uint32_t first = setting("SIMULATION_FIRST", 0);
  for (std::uint32_t seed = first; seed < first + setting("SIMULATION_SEEDS", 1200); ++seed) {
    if (World(seed).play().empty()) continue;
    std::string log;
    const std::string broken = World(seed, &log).play();
    FAIL() << "Seed " << seed << ": " << broken << "\n" << log;
  }
}

}  // namespace
}  // namespace runglass::simulation
