// Replaying logs, and explaining the calls in them.
#include <algorithm>

#include "data_cases.hpp"
#include "inspect/explain.hpp"
#include "inspect/replayed_log.hpp"
#include "inspect/watched_run.hpp"

namespace runglass {
namespace {

constexpr std::uint32_t all_events = UINT32_MAX;

Json fetch_among(const std::string& effects) {
  for (const Json& effect : parse_json(effects)) {
    if (effect.is("type", "fetch")) return effect;
  }
  return {};
}

// The sessions of tests/recordings, in the protocol that is the parameter.
class Recorded : public testing::TestWithParam<const char*> {
 protected:
  static Log log_of(const std::string& script) {
    return read_log("tests/recordings/" + script + "." + GetParam() + ".jsonl");
  }
};

TEST_P(Recorded, AReplayAndAWatchEndAsTheSessionDid) {
  for (const char* script : {"full-flow", "declined", "stop-sent", "connection-drops", "citations"}) {
    const Log log = log_of(script);
    Engine session(log.options);
    Replay replay(log.options, all_events);
    Watch watch(log.options, console_settings());
    log.tell(session);
    log.tell(replay);
    log.tell(watch);
    View view;
    EXPECT_EQ(replay.transitions(), session.transitions()) << script;
    EXPECT_EQ(replay.pull(), session.pull(view)) << script;
    EXPECT_EQ(explain_call(watch.journal().state(), "").dump(), explain_call(session.state(), "").dump()) << script;
  }
}

TEST_P(Recorded, AReplayStopsAtAnyEventEvenInsideAChunk) {
  const Log log = log_of("two-tools");
  Log joined{log.options, {}};
  for (const Log::Entry& entry : log.entries) {
    if (entry.is_chunk && joined.entries.back().is_chunk) {
      joined.entries.back().bytes += entry.bytes;
    } else {
      joined.entries.push_back(entry);
    }
  }
  Engine session(log.options);
  std::uint32_t compared = 0;
  for (const Log::Entry& entry : log.entries) {
    Log{{}, {entry}}.tell(session);
    if (session.state().events == compared) continue;
    Replay replay(log.options, compared = session.state().events);
    joined.tell(replay);
    View view;
    ASSERT_EQ(shown_by(replay.pull())["parts"].dump(), shown_by(session.pull(view))["parts"].dump()) << compared;
  }
  EXPECT_GT(compared, 20U);

  Replay before_any(log.options, 0);
  joined.tell(before_any);
  EXPECT_EQ(shown_by(before_any.pull())["run"]["status"].text(), "waiting");
}

TEST_P(Recorded, TheRequestThatIsForeseenIsTheOneThatGoes) {
  Log log = log_of("two-tools");
  const char* const thanks = R"({"type":"send","text":"Thanks"})";
  Engine session(log.options);
  Replay replay(log.options, all_events);
  log.tell(session);
  log.tell(replay);
  EXPECT_FALSE(replay.request_after(R"({"type":"approve","toolCallId":"none"})").present());
  const Json foreseen = replay.request_after(thanks);
  EXPECT_TRUE(holds_text(foreseen["body"].dump(), "Thanks"));
  EXPECT_EQ(foreseen["body"].dump(), fetch_among(session.dispatch(thanks, log.entries.back().now))["body"].dump());
}

TEST_P(Recorded, AStoppedCallIsExplainedByTheBackendsEvidence) {
  for (const auto& [script, status, why] : {std::tuple{"stop-sent", "completed", "said that it completed."},
                                            std::tuple{"stop-unsent", "cancelled", "said that it had no effect."}}) {
    const Log log = log_of(script);
    Replay replay(log.options, all_events);
    log.tell(replay);
    const Json explained = explain_call(replay.state(), "send_email");
    EXPECT_EQ(explained.string("status"), status);
    EXPECT_TRUE(holds_text(explained.string("why"), why));
    Json stopped = parse_json(
        R"({"from":"running","to":"cancelling","why":"The user stopped the run while it may have been at work."})");
    stopped.set("event", explained["steps"].at(1)["event"]);  // The user stopped it as soon as it was at work.
    EXPECT_TRUE(explained["steps"].at(2) == stopped) << explained.dump();
    EXPECT_FALSE(explain_call(replay.state(), "no_such_tool").present());
  }
}

INSTANTIATE_TEST_SUITE_P(All, Recorded, testing::Values("ai-sdk", "ag-ui"));

// In explain.json, each of a case's `inputs` is an event of the native protocol, or `{ "do": ACTION }`.
class Explaining : public DataTest {};

TEST_P(Explaining, SaysWhy) {
  WatchedRun run(data()["options"]);
  for (const Json& input : data()["inputs"])
    input["do"].present() ? run.dispatch(input["do"]) : run.feed(input.dump() + '\n');
  EXPECT_TRUE(fits(explain_call(run.session.state(), "c"), data().pick({"status", "why"})));
}

INSTANTIATE_TEST_SUITE_P(All, Explaining, testing::ValuesIn(cases_in("tests/core/inspect/explain.json")), id_of_case);

}  // namespace
}  // namespace runglass
