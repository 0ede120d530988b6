// Shared state and activities change by JSON Patches, which go on to the page and to a store as patches.
#include <random>

#include "cases/matching.hpp"
#include "data_cases.hpp"
#include "support/page.hpp"

namespace runglass::test {
namespace {

// Each key, and how a pointer spells it.
constexpr const char* keys[][2] = {{"a", "/a"},    {"b", "/b"}, {"", "/"},   {"x/y", "/x~1y"},
                                   {"~1", "/~01"}, {"0", "/0"}, {"1", "/1"}, {"-", "/-"}};

class PatchedValues : public testing::TestWithParam<unsigned> {
 protected:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  Json random_value(int depth) {
    const std::size_t kind = below(3);
    if (kind == 0) return Json::of_number(static_cast<double>(below(3)));
    Json value = kind == 1 ? Json::object() : Json::array();
    for (std::size_t left = depth == 0 ? 0 : below(4); left > 0; --left) {
      Json child = random_value(depth - 1);
      kind == 1 ? value.put(keys[below(std::size(keys))][0], child) : value.push(child);
    }
    return value;
  }

  // Mostly of a value that is there.
  std::string random_pointer(const Json& value) {
    const std::size_t index = below(value.size() + 1);
    const Json& child = value.at(index);
    if (!child.present() || child.key() == "ballast") return keys[below(std::size(keys))][1];
    std::string pointer = "/" + std::to_string(index);
    for (const auto& [key, spelling] : keys) {
      if (value.is_object() && child.key() == key) pointer = spelling;
    }
    return below(3) == 0 ? pointer : pointer + random_pointer(child);
  }

  Json random_patch(const Json& value) {
    static constexpr const char* operations[] = {"add", "add", "add", "remove", "replace", "move", "copy", "test"};
    Json patch = Json::array();
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      Json& operation = patch.add(Json::Kind::object).set("op", operations[below(std::size(operations))]);
      operation.set("path", random_pointer(value)).set("from", random_pointer(value)).set("value", random_value(2));
    }
    return patch;
  }

 private:
  std::mt19937 random_{GetParam()};
};

Json values_in(const Json& snapshot) {
  return snapshot.pick({"state", "diagnostics"}).set("activity", value_at(snapshot, "messages.0.parts.0.data"));
}

TEST_P(PatchedValues, AreTheSameFollowedStoredOrReadOnce) {
  const Json options = parse_json(R"({"protocol":"ag-ui","limits":{"diagnostics":20}})");
  Page followed(options);
  Page unread(options);
  Page stored(options);
  const auto feed = [&](const Json& event) {
    for (Page* page : {&followed, &unread}) page->feed("data: " + event.dump() + "\n\n");
  };
  const auto activity = [](const char* type) {
    return Json::typed(type).set("messageId", "m").set("activityType", "plan");
  };
  // A small value would be cheaper to send whole than as a patch.
  Json state = Json().set("ballast", Json().set("text", std::string(5000, 'x')));
  followed.press("lead");
  feed(Json::typed("RUN_STARTED").set("runId", "r"));
  feed(Json::typed("STATE_SNAPSHOT").set("snapshot", state));
  feed(activity("ACTIVITY_SNAPSHOT").set("content", state));

  int stored_patches = 0;
  for (int round = 0; round < 400; ++round) {
    const Json patch = random_patch(state);
    feed(Json::typed("STATE_DELTA").set("delta", patch));
    feed(activity("ACTIVITY_DELTA").set("patch", patch));
    if (below(2) == 0) continue;
    state = followed.snapshot()["state"];
    const std::string entry = followed.save();
    if (!entry.empty()) stored.load(entry);
    if (entry.find("statePatch") != std::string::npos) ++stored_patches;
    ASSERT_TRUE(compare(stored.snapshot()["state"], "is", state)) << round;
    ASSERT_TRUE(compare(parse_json(followed.copy())["state"], "is", state)) << round;
  }
  EXPECT_TRUE(compare(values_in(followed.snapshot()), "is", values_in(unread.snapshot())));
  EXPECT_GT(stored_patches, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PatchedValues, testing::Range(0U, 5U));

}  // namespace
}  // namespace runglass::test
