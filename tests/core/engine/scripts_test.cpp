// Each script of the scripted backend, from the bytes in tests/recordings.
#include <gtest/gtest.h>

#include <random>

#include "data_cases.hpp"
#include "engine/engine.hpp"

namespace runglass {
namespace {

struct Script {
  const char* name;
  const char* ending;  // The run, and then each call.
};

constexpr Script scripts[] = {
    {"two-tools", "done, search_notes completed, read_note completed"},
    {"tool-fails", "done, search_notes failed, read_note completed"},
    {"stop-sent", "interrupted confirmed, send_email completed"},
    {"stop-unsent", "interrupted confirmed, send_email cancelled"},
    {"declined", "done, read_note completed, send_email rejected, save_draft completed"},
    {"connection-drops", "error connection_lost, search_notes completed"},
    {"no-results", "done, search_notes completed"},
    {"full-flow", "done, search_notes completed, save_draft completed, send_email completed"},
    {"research", "done, search_notes completed"},
    {"citations", "done, search_notes completed"},
    {"abstains", "done, search_notes completed"},
    {"remembers", "done"},
};

// Feeds each chunk in pieces of the sizes that `next_size` gives.
template <typename NextSize>
std::unique_ptr<Engine> replay(const Json& recording, NextSize next_size) {
  auto engine = std::make_unique<Engine>(recording.at(0)["options"].dump());
  for (const Json& input : recording) {
    if (input["action"].present()) engine->dispatch(input["action"].dump(), input["now"].number());
    for (std::string_view bytes = input.string("text"); !bytes.empty();) {
      const std::string_view piece = bytes.substr(0, next_size());
      engine->feed(input["request"].count(), piece, input["now"].number());
      bytes.remove_prefix(piece.size());
    }
  }
  return engine;
}

std::string ending_of(const State& state) {
  std::string ending = name_of(state.run.status);
  if (state.run.stop != StopStatus::none) ending += std::string(" ") + name_of(state.run.stop);
  if (state.run.error.present()) ending += " " + state.run.error["code"].text();
  for (const Part* part : state.tree.leaf().parts) {
    if (part->call) ending += ", " + part->call->name + " " + name_of(part->call->status);
  }
  return ending;
}

std::string snapshot_of(Engine& engine) {
  View view;
  return engine.pull(view);
}

class Scripts : public testing::TestWithParam<std::tuple<Script, const char*>> {
 protected:
  void SetUp() override {
    recording_ = json_in(std::string("tests/recordings/") + std::get<0>(GetParam()).name + "." +
                         std::get<1>(GetParam()) + ".jsonl");
    ASSERT_GT(recording_.size(), 0U) << "Run the tests from the project's root.";
    whole_ = replay(recording_, [] { return SIZE_MAX; });
  }

  Json recording_;
  std::unique_ptr<Engine> whole_;
};

TEST_P(Scripts, EndsAsWritten) {
  EXPECT_EQ(ending_of(whole_->state()), std::get<0>(GetParam()).ending);
  EXPECT_EQ(whole_->state().diagnostics.dump(), "[]");
}

TEST_P(Scripts, LogsTheTransitionsThatTheWasmLogged) {
  EXPECT_EQ(whole_->transitions(), recording_.back()["transitions"].dump());
}

TEST_P(Scripts, GivesTheSameAtAnySplit) {
  for (const std::size_t largest : {1, 2, 7, 40, 300}) {
    std::minstd_rand random(largest);
    const auto split = replay(recording_, [&] { return random() % largest + 1; });
    EXPECT_EQ(split->transitions(), whole_->transitions()) << largest;
    EXPECT_EQ(snapshot_of(*split), snapshot_of(*whole_)) << largest;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Scripts,
                         testing::Combine(testing::ValuesIn(scripts), testing::Values("ai-sdk", "ag-ui")));

}  // namespace
}  // namespace runglass
