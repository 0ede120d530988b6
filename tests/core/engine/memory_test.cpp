// A conversation at its memory limit, and the inputs that an engine cannot use.
#include <gtest/gtest.h>

#include <string>

#include "base/json_parse.hpp"
#include "engine/engine.hpp"

namespace runglass {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr const char* options = R"({"protocol":"ag-ui","threadId":"t","limits":{"memoryBytes":16777216}})";

std::string repeated(const std::string& item, int count) {
  std::string list = item;
  while (--count > 0) list += "," + item;
  return "[" + list + "]";
}

constexpr const char* doubling = R"({"op":"copy","from":"/a","path":"/a/-"})";

class Memory : public testing::Test {
 protected:
  void event(const std::string& json) { engine.feed(0, "data: " + json + "\n\n", 0); }
  void say(const std::string& id, const std::string& text) {
    event(R"({"type":"TEXT_MESSAGE_CHUNK","messageId":")" + id + R"(","delta":")" + text + "\"}");
  }
  void patch_state(const std::string& patch) { event(R"({"type":"STATE_DELTA","delta":)" + patch + "}"); }
  void begin() {
    engine.dispatch(R"({"type":"send","text":"Hello"})", 0);
    event(R"({"type":"RUN_STARTED"})");
  }
  std::string_view error() const { return engine.state().run.error.string("code"); }
  std::string_view last_text() const { return engine.state().run.answer->parts.back()->text; }

  Engine engine{options};
};

TEST_F(Memory, RefusesAPatchThatDoublesTheStateOverAndOver) {
  begin();
  event(R"({"type":"STATE_SNAPSHOT","snapshot":{"a":[0]}})");
  patch_state(repeated(doubling, 22));
  EXPECT_EQ(error(), "conversation_too_large");
  EXPECT_EQ(engine.state().shared.dump(), R"({"a":[0]})");
}

TEST_F(Memory, AddsUpTheCopiesOfManyPatches) {
  begin();
  event(R"({"type":"STATE_SNAPSHOT","snapshot":{"a":[0]}})");
  for (int step = 0; step < 30; ++step) patch_state(repeated(doubling, 1));
  EXPECT_EQ(error(), "conversation_too_large");
  EXPECT_LE(engine.state().shared.weight(), 3 * mebibyte);
}

TEST_F(Memory, RefusesTheSamePatchInADataPart) {
  begin();
  event(R"({"type":"ACTIVITY_SNAPSHOT","messageId":"m","activityType":"plan","content":{"a":[0]}})");
  event(R"({"type":"ACTIVITY_DELTA","messageId":"m","activityType":"plan","patch":)" + repeated(doubling, 22) + "}");
  EXPECT_EQ(error(), "conversation_too_large");
  EXPECT_EQ(engine.state().run.answer->parts.back()->fields["data"].dump(), R"({"a":[0]})");
}

TEST_F(Memory, AllowsAnyNumberOfCopiesThatReplaceEachOther) {
  begin();
  event(R"({"type":"STATE_SNAPSHOT","snapshot":{"a":")" + std::string(100000, 'x') + "\"}}");
  for (int step = 0; step < 200; ++step) patch_state(R"([{"op":"copy","from":"/a","path":"/before"}])");
  EXPECT_EQ(error(), "");
  EXPECT_EQ(engine.state().shared.string("before").size(), 100000U);
}

TEST_F(Memory, RefusesTheSamePatchInAStoredEntry) {
  begin();
  event(R"({"type":"STATE_SNAPSHOT","snapshot":{"a":[0]}})");
  Engine reader(options);
  reader.load(engine.save(true));
  ASSERT_EQ(reader.fault(), "");
  reader.load(R"({"entry":1,"statePatch":)" + repeated(doubling, 22) + "}");
  EXPECT_NE(reader.fault().find("limits.memoryBytes"), std::string::npos) << reader.fault();
}

TEST_F(Memory, EndsTheRunPastTheLimitAndStillAnswersTheNextMessage) {
  begin();
  engine.report_memory(16 * mebibyte);
  say("1", "Kept");
  EXPECT_EQ(error(), "");
  engine.report_memory(20 * mebibyte);
  say("1", " and lost");
  EXPECT_EQ(error(), "conversation_too_large");
  EXPECT_EQ(last_text(), "Kept");

  begin();
  engine.report_memory(20 * mebibyte + 100000);
  say("2", "Short");
  EXPECT_EQ(error(), "");
  EXPECT_EQ(last_text(), "Short");
  engine.report_memory(21 * mebibyte);
  say("2", " and long");
  EXPECT_EQ(error(), "conversation_too_large");
}

TEST_F(Memory, OpensAStoredThreadThatIsPastTheLimit) {
  begin();
  event(R"({"type":"STATE_SNAPSHOT","snapshot":{"a":"some text that is long enough for its patches to be kept"}})");
  const std::string first = engine.save(true);
  patch_state(R"([{"op":"copy","from":"/a","path":"/b"}])");
  const std::string second = engine.save(false);
  ASSERT_TRUE(parse_json(second)["statePatch"].present());
  Engine reader(options);
  reader.report_memory(20 * mebibyte);
  reader.load(first);
  reader.load(second);
  EXPECT_EQ(reader.fault(), "");
  EXPECT_EQ(reader.state().shared, engine.state().shared);
}

TEST(LargeValues, AreHeldOnceWhenStreamedAndWhenLoaded) {
  const auto expect_one_copy = [](const Engine& engine) {
    const Part& file = *engine.state().run.answer->parts.back();
    EXPECT_GT(file.fields.string("url").size(), 5000U);
    EXPECT_EQ(file.fields.string("url").data(), file.opaque.string("url").data());
  };
  Engine engine(R"({"protocol":"ai-sdk"})");
  engine.dispatch(R"({"type":"send","text":"Hello"})", 0);
  engine.feed(0, R"(data: {"type":"file","mediaType":"image/png","url":"data:,)" + std::string(5000, 'A') + "\"}\n\n",
              0);
  expect_one_copy(engine);
  Engine reader(R"({"protocol":"ai-sdk"})");
  reader.load(engine.copy());
  expect_one_copy(reader);
}

TEST(LargeValues, LeaveInPiecesThatMakeTheSameResult) {
  Json files;
  for (const char letter : {'A', 'B', 'C'})
    files.push(
        Json().set("mediaType", "image/png").set("url", "data:image/png;base64," + std::string(2 * mebibyte, letter)));
  const std::string send = Json::typed("send").set("text", "Look").set("files", files).dump();
  Engine plain(R"({"protocol":"ai-sdk"})");
  Engine drained(R"({"protocol":"ai-sdk"})");
  std::string pieces;
  drained.drain_long_results([&pieces](std::string_view piece) { pieces += piece; });
  const auto whole = [&pieces](const std::string& rest) {
    EXPECT_LT(rest.size(), mebibyte);
    return std::exchange(pieces, {}) + rest;
  };
  EXPECT_TRUE(whole(drained.dispatch(send, 0)) == plain.dispatch(send, 0));
  EXPECT_TRUE(whole(drained.save(true)) == plain.save(true));

  View view;
  View plain_view;
  std::string patch = whole(drained.pull(view));
  int cuts = 0;
  for (std::size_t at = 0; (at = patch.find("]\n[")) != std::string::npos; ++cuts) patch.replace(at, 3, ",");
  EXPECT_EQ(cuts, 3);
  EXPECT_TRUE(patch == plain.pull(plain_view));
}

TEST(BadOptions, LeaveEveryMethodHarmless) {
  for (const std::string& bad : {std::string(R"({"protocol":"none"})"), std::string("{"), std::string(2000, '['),
                                 std::string(R"({"protocol":"ai-sdk","messages":1})")}) {
    Engine engine(bad);
    const std::string fault = engine.fault();
    View view;
    EXPECT_NE(fault, "");
    engine.report_memory(1U << 30U);
    engine.load("{}");
    EXPECT_EQ(engine.feed(0, "data: {}\n\n", 0), "");
    EXPECT_EQ(engine.dispatch(R"({"type":"send","text":"Hello"})", 0), "");
    EXPECT_EQ(engine.pull(view) + engine.save(true) + engine.copy(), "");
    EXPECT_EQ(engine.transitions(), "[]");
    EXPECT_EQ(engine.fault(), fault);
  }
}

TEST(UnusableAction, IsRefusedWithItsReasonAndSettles) {
  Engine engine(options);
  EXPECT_NE(engine.dispatch(R"({"type":"send","text":"Hello","unusable":"it is not JSON"})", 0).find("settled"),
            std::string::npos);
  EXPECT_EQ(engine.state().diagnostics.back().string("message"), "Nothing was done on 'send': it is not JSON.");
  EXPECT_NE(engine.dispatch(std::string(2000, '['), 0).find("settled"), std::string::npos);
  EXPECT_EQ(engine.state().diagnostics.size(), 2U);
  EXPECT_EQ(engine.state().run.status, RunStatus::idle);
}

}  // namespace
}  // namespace runglass
