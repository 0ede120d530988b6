// Streams that must read the same however they are cut or shuffled.
#include <random>

#include "data_cases.hpp"
#include "support/page.hpp"
#include "support/speaker.hpp"

namespace runglass::test {
namespace {

Json text_event(Speaker& speaker, std::string_view text) {
  return speaker.say("text", Json::array().push(Json::of_string(text))).at(0);
}

TEST(NativeOrder, AnyOrderOfArrivalWithDuplicatesGivesTheSameAnswer) {
  Speaker speaker("native");
  std::vector<std::string> frames;
  for (const char* letter : {"a", "b", "c", "d", "e", "f", "g", "h", ""}) {
    Json event = *letter == '\0' ? speaker.say("finish", {}).at(0) : text_event(speaker, letter).set("eventId", letter);
    const std::size_t sequence = (frames.size() / 2) + 1;
    frames.insert(frames.end(), 2, speaker.frame(event.set_number("sequence", static_cast<double>(sequence))));
  }
  for (unsigned seed = 1; seed <= 50; ++seed) {
    std::mt19937 random(seed);
    Page page(Json().set("protocol", "native"));
    for (std::vector<std::string> left = frames; !left.empty(); left.pop_back()) {
      std::swap(left[random() % left.size()], left.back());
      page.feed(left.back());
    }
    page.press("end");
    EXPECT_EQ(text_of(page.snapshot()), "abcdefgh") << seed;
    EXPECT_TRUE(fits(page.snapshot(), parse_json(R"({"run":{"status":"done"},"diagnostics":[]})"))) << seed;
  }
}

TEST(ThinkTags, ALeadingBlockIsReasoningWhereverTheDeltasAreCut) {
  struct Sample {
    std::string_view content, reasoning, text;
    bool starts_in_reasoning = false;
  };
  for (const auto& [content, reasoning, text, starts_in_reasoning] : {
           Sample{"\n<think>\na < b</think>\n\nYes", "a < b", "Yes"},
           Sample{"<think>\n\n</think>\n\nYes", "", "Yes"},
           Sample{"Hm.</think>Yes", "Hm.", "Yes", true},
           Sample{"<think>Hm.</think>Yes", "Hm.", "Yes", true},
           Sample{" <th> and <think>this</think>", "", " <th> and <think>this</think>"},
           Sample{"<thi", "", "<thi"},
       }) {
    for (std::size_t size = 1; size <= content.size(); ++size) {
      Speaker speaker("openai-chat");
      Page page(Json().set("protocol", "openai-chat").set_bool("startsInReasoning", starts_in_reasoning));
      for (std::size_t at = 0; at < content.size(); at += size) {
        page.feed(speaker.frame(text_event(speaker, content.substr(at, size))));
      }
      page.feed(speaker.frame(speaker.say("finish", {}).at(0)));
      page.press("end");
      EXPECT_EQ(text_of(page.snapshot(), "reasoning"), reasoning) << content << ", in pieces of " << size;
      EXPECT_EQ(text_of(page.snapshot()), text) << content << ", in pieces of " << size;
    }
  }
}

}  // namespace
}  // namespace runglass::test
