// Options that cannot be used, and the limits that hold when none are given.
#include "data_cases.hpp"
#include "support/page.hpp"

namespace runglass::test {
namespace {

TEST(Options, AMistakeIsNamed) {
  EXPECT_TRUE(holds_text(Engine(R"({"protocol":"smoke"})").fault(), R"(no protocol named "smoke")"));
  EXPECT_TRUE(holds_text(Engine(R"({"protocol":"ai-sdk","messages":"hello"})").fault(), "must be an array"));
}

std::string delta(const std::string& text) {
  return R"(data: {"type":"text-delta","id":"0","delta":")" + text + "\"}\n\n";
}

std::string nested_data(std::size_t depth) {
  return R"(data: {"type":"data-tree","data":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}\n\n";
}

// It reads the state itself, as a snapshot would copy all of the text.
class DefaultLimits : public testing::Test {
 protected:
  void SetUp() override { feed("data: {\"type\":\"text-start\",\"id\":\"0\"}\n\n" + delta("Kept")); }

  void feed(const std::string& bytes, int times = 1) {
    for (; times > 0; --times) engine_.feed(0, bytes, 0);
  }

  void expect_refusal_of(const std::string& bytes, const char* code) {
    const State& state = engine_.state();
    EXPECT_EQ(state.run.status, RunStatus::streaming);
    feed(bytes);
    EXPECT_EQ(state.run.error.string("code"), code);
    EXPECT_TRUE(std::string_view(state.tree.leaf().parts.at(0)->text).starts_with("Kept"));
  }

  const std::string mebibyte_ = std::string(1U << 20U, 'x');
  Engine engine_{R"({"protocol":"ai-sdk"})"};
};

TEST_F(DefaultLimits, AnEventMayHave32Mebibytes) {
  feed("data: ");
  feed(mebibyte_, 32);
  expect_refusal_of("x", "event_too_large");
}

TEST_F(DefaultLimits, ATextMayHave16Mebibytes) {
  feed(delta(mebibyte_), 15);
  expect_refusal_of(delta(mebibyte_), "text_too_large");
}

TEST_F(DefaultLimits, JsonMayHave256Levels) {
  feed(nested_data(256));
  expect_refusal_of(nested_data(257), "json_too_deep");
}

TEST_F(DefaultLimits, JsonFarDeeperThanTheStackIsRefused) { expect_refusal_of(nested_data(100'000), "json_too_deep"); }

TEST(Diagnostics, TheLatestThousandAreKeptOrAsManyAsAreAskedFor) {
  for (const auto& [options, kept] : {std::pair{"{}", 1000U}, std::pair{R"({"limits":{"diagnostics":3}})", 3U}}) {
    Page page(parse_json(options));
    for (int index = 0; index < 2500; ++index)
      page.feed(R"(data: {"type":"novel-)" + std::to_string(index) + "\"}\n\n");
    const Json diagnostics = page.snapshot()["diagnostics"];
    EXPECT_EQ(diagnostics.size(), kept);
    EXPECT_TRUE(holds_text(diagnostics.back().string("message"), "novel-2499"));
  }
}

}  // namespace
}  // namespace runglass::test
