// Saving and reloading at every moment of a recorded session.
#include <filesystem>

#include "cases/matching.hpp"
#include "data_cases.hpp"
#include "support/page.hpp"

namespace runglass::test {
namespace {

using Frames = std::vector<std::string>;

std::vector<std::string> recordings() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& file : std::filesystem::directory_iterator("tests/recordings", missing)) {
    if (file.path().extension() == ".jsonl") names.push_back(file.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string name_of_file(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem().string();
  std::ranges::replace_if(name, [](char c) { return !ascii::is_alphanumeric(c); }, '_');
  return name;
}

Json kept_by(Page& page) { return page.snapshot().pick({"messages", "queue", "state", "run"}); }

class EveryRecording : public testing::TestWithParam<std::string> {};

TEST_P(EveryRecording, AfterEachInputTheEntriesAndAWholeCopyGiveWhatIsOnScreen) {
  const Json recording = json_in("tests/recordings/" + GetParam());
  const Json& options = recording.at(0)["options"];
  Page leader(options);
  Page follower(options);
  leader.press("lead");
  for (const Json& input : recording) {
    leader.now = input["now"].number(leader.now);
    if (input["action"].present()) leader.dispatch(input["action"]);
    if (input["text"].present()) leader.feed(input.string("text"), input["request"].count());
    if (const std::string entry = leader.save(); !entry.empty()) follower.load(entry);
    Page copy(options, {leader.copy()});
    ASSERT_TRUE(compare(kept_by(follower), "is", kept_by(leader))) << input.dump();
    ASSERT_TRUE(compare(kept_by(copy), "is", kept_by(leader))) << input.dump();
    ASSERT_EQ(follower.copy(), leader.copy());
  }
}

INSTANTIATE_TEST_SUITE_P(All, EveryRecording, testing::ValuesIn(recordings()), name_of_file);

std::string joined(const Frames& frames, std::size_t from, std::size_t to = SIZE_MAX) {
  std::string bytes;
  for (std::size_t index = from; index < std::min(to, frames.size()); ++index) bytes += frames[index];
  return bytes;
}

Json content_of(Page& page) {
  const Json snapshot = page.snapshot();
  Json content = snapshot.pick({"connection", "diagnostics"});
  return content.set("status", snapshot["run"]["status"]).set("parts", value_at(snapshot, "messages.*.parts"));
}

void begin_run(Page& page) {
  page.press("lead");
  page.send("Go");
  page.save();
}

// Reloads inside each event in turn. The server then goes on from `overlap` events before that one.
void expect_the_same_after_any_reload(std::string_view protocol, const Frames& frames, std::size_t overlap) {
  const Json options = parse_json(R"({"cancel":true,"lookup":true,"resume":true})").set("protocol", protocol);
  Page unbroken(options);
  begin_run(unbroken);
  unbroken.feed(joined(frames, 0));
  EXPECT_EQ(unbroken.snapshot()["diagnostics"].dump(), "[]");
  ASSERT_GT(frames.size(), 5U);
  for (std::size_t cut = 0; cut < frames.size() - 2; ++cut) {
    Page before(options);
    begin_run(before);
    before.feed(joined(frames, 0, cut) + frames[cut].substr(0, 20));
    before.save();
    Page after(options, before.entries());
    after.press("lead");
    const Json resume = after.effects("resume").at(0);
    ASSERT_TRUE(resume.present()) << cut;
    EXPECT_EQ(resume.string("lastEventId"), cut > 0 && frames[0].starts_with("id:") ? std::to_string(cut) : "");
    after.feed(joined(frames, cut - std::min(cut, overlap)), resume["id"].count());
    ASSERT_TRUE(compare(content_of(after), "is", content_of(unbroken))) << cut;
  }
}

class LongRecording : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const Json recording = json_in("tests/recordings/" + GetParam());
    protocol_ = recording.at(0)["options"].string("protocol");
    for (const Json& input : recording) {
      for (std::string_view text = input["request"].count() == 1 ? input.string("text") : ""; !text.empty();) {
        frames_.emplace_back(text.substr(0, std::min(text.find("\n\n"), text.size()) + 2));
        text.remove_prefix(frames_.back().size());
      }
    }
  }

  std::string protocol_;
  Frames frames_;
};

TEST_P(LongRecording, EndsTheSameAfterAReloadIfTheRunResumesFromBeforeItsCursor) {
  expect_the_same_after_any_reload(protocol_, frames_, 2);
}

TEST_P(LongRecording, EndsTheSameAfterAReloadIfTheRunResumesFromItsStartWithNoIds) {
  for (std::string& frame : frames_) {
    if (frame.starts_with("id:")) frame.erase(0, frame.find('\n') + 1);
  }
  expect_the_same_after_any_reload(protocol_, frames_, frames_.size());
}

INSTANTIATE_TEST_SUITE_P(All, LongRecording,
                         testing::Values("full-flow.ai-sdk.jsonl", "full-flow.ag-ui.jsonl", "research.ai-sdk.jsonl",
                                         "research.ag-ui.jsonl"),
                         name_of_file);

// What a decoder knows halfway through a response is in no record, and must still outlast a reload.
class ProviderStream : public testing::TestWithParam<std::string> {};

TEST_P(ProviderStream, EndsTheSameAfterAReload) {
  const std::filesystem::path path = "../shared/data/recorded/" + GetParam();
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent.";
  Frames frames;
  for (const std::string& line : lines_in(path.string())) {
    frames.push_back("id: " + std::to_string(frames.size() + 1) + "\ndata: " + line + "\n\n");
  }
  expect_the_same_after_any_reload(path.parent_path().filename().string(), frames, 0);
}

INSTANTIATE_TEST_SUITE_P(All, ProviderStream,
                         testing::Values("anthropic/anthropic-mcp.1.chunks.txt",
                                         "openai-chat/deepseek-tool-call.chunks.txt",
                                         "openai-responses/azure-tool-call.1.chunks.txt"),
                         name_of_file);

}  // namespace
}  // namespace runglass::test
