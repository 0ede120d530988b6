// Plays console.json and tail.json. A case may have the session's `options` and the console's `settings`, and has
// `steps`. Each step is an object with some of these, which are done in this order:
//
//   feed     events that arrive now           load     events that come as a whole file
//   wait     milliseconds, then the timer     pass     milliseconds, with the timer late
//   do       an action                        seen     the id of a call whose approval the operator has seen
//   replyTo  the type of an effect that the last action asked for, with the reply's `value`
//   expect   what views must show, as `fits` reads it
//   exactly  the same, but with nothing left out
//   tail     the lines that the terminal has gained
//   notice   whether the user is to be notified now
#include <algorithm>

#include "data_cases.hpp"
#include "inspect/watched_run.hpp"

namespace runglass {
namespace {

// The projections, and some parts of them under names of their own.
Json views_of(const WatchedRun& run) {
  Json views = run.projections();
  const Json timeline = views["fullTimeline"];
  Json calls = Json::array();
  Json approvals = Json::array();
  for (Json call : run.rows("call")) {
    // A row's number would mean little in a case, so a call names the call that it replaces.
    if (call["replaces"].present()) call.set("replaces", timeline.at(call["replaces"].count() - 1)["toolCallId"]);
    if (call["approval"].present()) approvals.push(call["approval"]);
    calls.push(std::move(call));
  }
  views.set("calls", calls).set("approvals", approvals).set("phases", run.rows("phase"));
  views.set("runRows", run.rows("run")).set("connectionRows", run.rows("connection"));
  const auto is_fetch = [](const Json& effect) { return effect.is("type", "fetch"); };
  return views.set_bool("sendsRequest", std::ranges::any_of(run.effects, is_fetch));
}

void act(WatchedRun& run, const Json& step) {
  if (step["feed"].present()) run.feed(ndjson(step["feed"]));
  if (step["load"].present()) run.load(ndjson(step["load"]));
  if (step["wait"].present()) run.wait(step["wait"].number());
  run.now += step["pass"].number();
  if (step["do"].present()) run.dispatch(step["do"]);
  if (step["seen"].present()) run.watch.mark_seen(step.string("seen"));
  if (!step["replyTo"].present()) return;
  const auto asked = std::ranges::find(run.effects, step["replyTo"], [](const Json& effect) { return effect["type"]; });
  ASSERT_NE(asked, run.effects.end()) << run.effects.dump();
  run.dispatch(Json::typed("reply").set("id", (*asked)["id"]).set("value", step["value"]));
}

void check(WatchedRun& run, const Json& step) {
  const Json views = views_of(run);
  if (step["expect"].present()) {
    EXPECT_TRUE(fits(views, step["expect"]));
  }
  for (const Json& view : step["exactly"])
    EXPECT_TRUE(views.member(view.key()) == view) << views.member(view.key()).dump();
  if (step["notice"].present()) {
    EXPECT_EQ(run.watch.take_notice(), step["notice"].is_true());
  }
  if (!step["tail"].present()) return;
  std::string lines;
  for (const Json& line : step["tail"]) lines += line.text() + '\n';
  EXPECT_EQ(run.watch.take_tail(true), lines);
}

class Console : public DataTest {};

TEST_P(Console, Shows) {
  WatchedRun run(data()["options"], data()["settings"]);
  ASSERT_EQ(run.watch.fault(), "");
  ASSERT_GT(data()["steps"].size(), 0U);
  for (const Json& step : data()["steps"]) {
    SCOPED_TRACE(step.dump());
    const Json known = step.pick(
        {"feed", "load", "wait", "pass", "do", "seen", "replyTo", "value", "expect", "exactly", "tail", "notice"});
    ASSERT_EQ(known.size(), step.size()) << "The step has an unknown key.";
    act(run, step);
    check(run, step);
  }
}

INSTANTIATE_TEST_SUITE_P(Views, Console, testing::ValuesIn(cases_in("tests/core/inspect/console.json")), id_of_case);
INSTANTIATE_TEST_SUITE_P(Tail, Console, testing::ValuesIn(cases_in("tests/core/inspect/tail.json")), id_of_case);

TEST(Watch, MoreTextChangesNeitherTheRevisionNorTheStatus) {
  WatchedRun run;
  run.feed(R"({"type":"token","text":"a"})"
           "\n");
  const std::uint32_t revision = run.watch.journal().revision();
  const std::string status = run.projections()["status"].dump();
  run.feed(R"({"type":"token","text":"b"})"
           "\n");
  EXPECT_EQ(run.watch.journal().revision(), revision);
  EXPECT_EQ(run.projections()["status"].dump(), status);
}

TEST(Watch, NamesAnUnknownProtocolAndThenTakesNothing) {
  Watch watch(R"({"protocol":"morse"})", console_settings());
  watch.feed(0, "{}\n", 1);
  EXPECT_TRUE(holds_text(watch.fault(), "morse"));
  EXPECT_EQ(watch.journal().rows().size(), 0U);
}

TEST(Tail, NoTextCanDriveTheTerminalOrPassForALineOfTheRun) {
  std::string events = R"({"type":"token","text":WILD}
{"type":"status","text":WILD}
{"type":"phase_started","phase":WILD,"summary":WILD}
{"type":"tool","name":WILD,"input":{"text":WILD,"password":"hunter2"},"output":WILD}
{"type":"citation","id":WILD,"title":WILD}
{"type":"artifact_created","artifactRef":WILD}
{"type":"check_finished","checkRef":WILD,"outcome":"failed"}
{"type":"approval_required","approvalId":"a","scope":[WILD]}
{"type":WILD}
{"type":"error","message":WILD}
)";
  for (std::size_t at = 0; (at = events.find("WILD")) != std::string::npos;)
    events.replace(at, 4, R"("a\u001b]0;title\u0007\u001b[2J\u009b1m\u202e\b\rb\ndone")");
  WatchedRun run({}, parse_json(R"({"tail":{}})"));
  run.load(events);
  const std::string shown = run.watch.take_tail(true);
  EXPECT_TRUE(shown.starts_with(R"(│ a\u001b]0;title)")) << shown;
  EXPECT_TRUE(holds_text(shown, "\nerror "));
  for (const Json& unwanted : parse_json(R"(["\u007f", "\u009b", "\u202e", "hunter2", "\ndone"])"))
    EXPECT_FALSE(holds_text(shown, unwanted.string()));
  EXPECT_TRUE(std::ranges::none_of(shown, [](unsigned char c) { return c < ' ' && c != '\n'; })) << shown;
}

TEST(Privacy, SecretsAndNamedPathsLeaveNoViewAndPayloadsAreBounded) {
  std::string key = "sk-ant-";
  std::string output;
  for (int count = 0; count < 10; ++count) key += "a1B2";
  for (int count = 0; count < 5000; ++count) output += "é\\\"";
  Json events = parse_json(R"([
    {"type":"tool_started","correlationId":"c","operation":"run",
     "input":{"headers":{"Authorization":"Bearer hunter2hunter2"},"customer":{"email":"pat@example.com"}}},
    {"type":"tool_finished","correlationId":"c","outcome":"succeeded"},
    {"type":"error"}])");
  events.edit(0).set("summary", "Using " + key);
  events.edit(1).set("output", output);
  events.edit(2).set("message", "Refused " + key);
  WatchedRun run({}, parse_json(R"({"paths":[["customer","email"]],"payloadBytes":300})"));
  const std::string bytes = ndjson(events);
  for (std::size_t at = 0; at < bytes.size(); at += 701) run.feed(bytes.substr(at, 701));
  const std::string shown = run.projections().dump();
  for (const char* secret : {"hunter2", "pat@", "a1B2a1B2"}) EXPECT_FALSE(holds_text(shown, secret));
  EXPECT_TRUE(holds_text(shown, "********"));
  EXPECT_TRUE(holds_text(shown, "…[cut]"));
  EXPECT_LT(shown.size(), 6000U);
}

TEST(Privacy, LongStringsAreCutBetweenCharactersAtAnySplit) {
  const std::string json = R"({"a":"abcd","b":"abcé\"fg","c":"abc\u00e9fg","d":"abcdefg)"
                           "\n"
                           R"({"e":12345678})";
  for (std::size_t split = 0; split <= json.size(); ++split) {
    StringCutter cutter(4);
    std::string passed = cutter.pass(json.substr(0, split));
    passed += cutter.pass(json.substr(split));
    ASSERT_EQ(passed, R"({"a":"abcd","b":"abcé…[cut]","c":"abc\u00e9…[cut]","d":"abcd…[cut])"
                      "\n"
                      R"({"e":12345678})");
  }
}

}  // namespace
}  // namespace runglass
