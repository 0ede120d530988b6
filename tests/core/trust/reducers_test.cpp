// Plays reducers.json. Each step of a case has an action to `do`, and may `expect` some of the state that follows.
#include "data_cases.hpp"
#include "trust/memory.hpp"
#include "trust/notifications.hpp"

namespace runglass::trust {
namespace {

constexpr const char* cases_file = "tests/core/trust/reducers.json";

void play(const Json& test, Json (*reduce)(Json, const Json&)) {
  Json state = test["state"];
  for (const Json& step : test["steps"]) {
    state = reduce(std::move(state), step["do"]);
    if (!step["expect"].present()) continue;
    EXPECT_TRUE(fits(state, step["expect"])) << "After " << step["do"].dump();
  }
}

class Memory : public DataTest {};
class Notifications : public DataTest {};

TEST_P(Memory, Reduces) { play(data(), reduce_memory); }
TEST_P(Notifications, Reduce) { play(data(), reduce_notifications); }

INSTANTIATE_TEST_SUITE_P(All, Memory, testing::ValuesIn(cases_in(cases_file, "memory")), id_of_case);
INSTANTIATE_TEST_SUITE_P(All, Notifications, testing::ValuesIn(cases_in(cases_file, "notifications")), id_of_case);

}  // namespace
}  // namespace runglass::trust
