// Logs of version 1. Each file in version-1 holds what the core of release 0.1.0 was told, with the ids of that core's
// effects, and shown.json holds what it then showed. Never change them.
#include "cases/matching.hpp"
#include "data_cases.hpp"
#include "inspect/replayed_log.hpp"
#include "support/screen.hpp"

namespace runglass::test {
namespace {

std::vector<DataCase> logs() { return cases_in("tests/core/inspect/version-1/shown.json"); }

testing::AssertionResult replays_as_shown(const Json& shown, double version) {
  const Log log = read_log("tests/core/inspect/version-1/" + shown["id"].text() + ".jsonl");
  Replay replay(parse_json(log.options).set_number("logVersion", version).dump(), UINT32_MAX);
  log.tell(replay);
  Screen screen;
  screen.apply(replay.pull());
  const Json snapshot = screen.snapshot();
  Json ending = snapshot["run"].pick({"status"});
  for (const Json& message : snapshot["messages"]) {
    for (const Json& part : message["parts"]) ending.ensure("parts", Json::Kind::array).push(part);
  }
  return compare(ending, "fits", shown.pick({"status", "parts"}));
}

class Version1Log : public DataTest {};

TEST_P(Version1Log, ReplaysWhole) { EXPECT_TRUE(replays_as_shown(data(), 1)); }

INSTANTIATE_TEST_SUITE_P(All, Version1Log, testing::ValuesIn(logs()), id_of_case);

// Otherwise the test above would pass with no migration at all.
TEST(LogMigration, IsNeededBySomeOfThoseLogs) {
  EXPECT_FALSE(std::ranges::all_of(logs(), [](const DataCase& log) { return bool(replays_as_shown(log.data, 2)); }));
}

}  // namespace
}  // namespace runglass::test
