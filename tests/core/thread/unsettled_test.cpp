// Rule 10: nothing that could repeat the work of a run that ended badly goes out unasked.
#include "support/chat.hpp"

namespace runglass::test {
namespace {

constexpr const char* with_kit = R"({"cancel":true,"lookup":true})";
constexpr const char* email_was_sent =
    R"({"stopped":true,"operations":[{"toolCallId":"c1","name":"email","status":"completed","input":{},"output":"sent"}]})";
constexpr const char* nothing_ran = R"({"stopped":true,"operations":[]})";
constexpr const char* never_seen = R"({"stopped":false,"unknown":true,"operations":[]})";
constexpr const char* note = "Work after the cut may have happened";

void begin_answer(Chat& chat) {
  chat.send();
  chat.start();
  chat.say("Sending", false);
}

void fail_every_cancel(Chat& chat) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    chat.fail("cancel");
    chat.wait(250 << attempt);
  }
}

class Unsettled : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Protocols, Unsettled, testing::Values("ai-sdk", "ag-ui", "native", "anthropic"),
                         protocol_name);

TEST_P(Unsettled, RetryAfterTheServerWasKilledFirstLearnsWhatRan) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  const std::string lost_run = chat.state().run.id;
  chat.speak("fail", {"Oops"});
  chat.end();
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 1U);
  EXPECT_EQ(chat.last("cancel").string("runId"), lost_run);
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.told("c1"), "sent");
  EXPECT_FALSE(chat.request_says(note));
}

TEST_P(Unsettled, RetryAfterAProxysFailureFirstLearnsWhatRan) {
  for (const int status : {408, 499, 500, 502, 503, 504, 520, 524}) {
    Chat chat(GetParam(), R"({"cancel":true,"resume":true})");
    chat.send();
    chat.refuse(status);
    chat.press(status == 499 ? "regenerate" : "retry");
    EXPECT_EQ(chat.count("fetch"), 1U) << status;
    chat.reply("cancel", email_was_sent);
    EXPECT_EQ(chat.status_of("c1"), "completed") << status;
  }
}

TEST_P(Unsettled, ARefusedRequestOwesNothing) {
  for (const int status : {401, 429}) {
    Chat chat(GetParam(), with_kit);
    chat.send();
    chat.refuse(status);
    chat.press("retry");
    EXPECT_EQ(chat.count("cancel"), 0U) << status;
    EXPECT_EQ(chat.count("fetch"), 2U) << status;
  }
}

TEST_P(Unsettled, ACancelThatFailsOnceIsMadeAgain) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  chat.cut();
  chat.press("retry");
  chat.fail("cancel", 502);
  EXPECT_EQ(chat.count("fetch"), 1U);
  chat.wait(250);
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.told("c1"), "sent");
}

TEST_P(Unsettled, RetryWhileOfflineAsksAndTheNextOneSettles) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  chat.cut();
  chat.press("retry");
  fail_every_cancel(chat);
  EXPECT_EQ(chat.status(), "error unsettled");
  EXPECT_TRUE(chat.run()["confirmation"]["unsettled"].is_true());
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 1U);
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.told("c1"), "sent");
}

TEST_P(Unsettled, TheUserCanGoOnWithoutAnAccountAndTheModelIsTold) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  chat.cut();
  chat.press("retry");
  chat.wait(3000);
  chat.press("confirm");
  chat.fail("cancel", 404);
  EXPECT_EQ(chat.count("fetch"), 2U);
  EXPECT_TRUE(chat.request_says(note));
}

TEST_P(Unsettled, AMessageAfterSigningInAgainFirstLearnsWhatRan) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  chat.press("stop");
  chat.fail("cancel", 401);
  chat.wait(60000);
  EXPECT_EQ(chat.count("cancel"), 1U);
  chat.send("Did it go?");
  chat.wait(1000);
  EXPECT_EQ(chat.count("fetch"), 1U);
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.told("c1"), "sent");
}

TEST_P(Unsettled, TheDebtOutlivesAMessageAFurtherErrorAndAReload) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  const std::string lost_run = chat.state().run.id;
  chat.cut();
  chat.send("Again");
  chat.fail("cancel", 401);
  EXPECT_TRUE(chat.request_says(note));
  chat.refuse(401);
  chat.reload();
  EXPECT_EQ(chat.last("cancel").string("runId"), lost_run);
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 0U);
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.told("c1"), "nothing");
  EXPECT_TRUE(chat.request_says(R"(\"status\":\"completed\",\"output\":\"sent\")"));
  EXPECT_TRUE(chat.request_says(note)) << "What the model was sent stays as it was.";
}

TEST_P(Unsettled, AThreadFromTheFirstReleaseOwesForItsBrokenRun) {
  Chat first(GetParam(), with_kit);
  first.send();
  first.refuse(503);
  Json entry = parse_json(first.engine().copy());
  entry.ensure("run", Json::Kind::object).erase("unsettled");
  entry.ensure("run", Json::Kind::object).erase("serverLive");
  Chat chat(GetParam(), with_kit);
  chat.load(entry.dump());
  chat.press("lead");
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 0U);
  EXPECT_EQ(chat.last("cancel").string("runId"), first.state().run.id);
}

TEST_P(Unsettled, ARegenerationStopsAtACallThatComesToLight) {
  Chat chat(GetParam(), with_kit);
  begin_answer(chat);
  chat.cut();
  chat.press("regenerate");
  chat.reply("cancel", email_was_sent);
  EXPECT_EQ(chat.status(), "error unseen_call");
  chat.press("dismiss");
  chat.press("retry");
  EXPECT_EQ(chat.run()["confirmation"]["tools"].dump(), R"([{"id":"c1","name":"email"}])");
  EXPECT_EQ(chat.count("fetch"), 1U);
  chat.press("confirm");
  EXPECT_EQ(chat.count("fetch"), 2U);
}

TEST_P(Unsettled, AServerThatNeverSawTheRunConfirmsNothing) {
  for (const char* reply : {never_seen, R"({"stopped":true,"arrived":false})"}) {
    Chat chat(GetParam(), with_kit);
    begin_answer(chat);
    chat.press("stop");
    chat.reply("cancel", reply);
    EXPECT_EQ(chat.status(), "interrupted unconfirmed");
    chat.wait(250);
    chat.reply("cancel", nothing_ran);
    EXPECT_EQ(chat.status(), "interrupted confirmed");
  }
}

TEST_P(Unsettled, ARequestThatNeverArrivedIsRetriedInOneClick) {
  Chat chat(GetParam(), R"({"cancel":true,"resume":true})");
  chat.send();
  chat.cut();
  chat.press("retry");
  chat.reply("cancel", never_seen);
  EXPECT_EQ(chat.count("fetch"), 2U);
}

TEST_P(Unsettled, WithNoKitATextOnlyChatRetriesInOneClickAndTellsTheModel) {
  Chat chat(GetParam());
  begin_answer(chat);
  chat.cut();
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 2U);
  EXPECT_TRUE(chat.request_says("cut off here]\\n\\n[The last attempt broke off."));
}

TEST_P(Unsettled, WithNoKitTheUserIsAskedOnceToolsHaveRunUnapproved) {
  for (const char* action : {"retry", "regenerate"}) {
    Chat chat(GetParam());
    chat.send();
    chat.start();
    chat.call("c1", "email");
    chat.result("c1");
    chat.finish();
    chat.send("And another");
    chat.refuse(503);
    chat.press(action);
    EXPECT_EQ(chat.count("fetch"), 2U);
    EXPECT_EQ(chat.run()["confirmation"].string("action"), action);
    chat.press("confirm");
    EXPECT_EQ(chat.count("fetch"), 3U);
    EXPECT_EQ(chat.request_says(note), std::string_view(action) == "retry");
  }
}

TEST_P(Unsettled, WithNoKitReadsAloneNeedNoQuestion) {
  Chat chat(GetParam(), R"({"tools":{"search":{"risk":"read"}}})");
  chat.send();
  chat.start();
  chat.call("c1", "search");
  chat.result("c1");
  chat.cut();
  chat.press("retry");
  EXPECT_EQ(chat.told("c1"), "ok");
  EXPECT_TRUE(chat.request_says(note));
}

TEST_P(Unsettled, TheNoteReadsBackFromHistoryAndNeverShows) {
  Chat first(GetParam());
  begin_answer(first);
  first.cut();
  first.send("Next");
  const Json& history = first.request()[first.state().config.live_approvals ? "history" : "messages"];
  Chat chat(GetParam(), Json().set("messages", history).dump());
  EXPECT_EQ(chat.state().tree.branch().at(1)->parts.back()->text, "Sending");
  chat.send("More");
  EXPECT_TRUE(chat.request_says(note));
}

TEST_P(Unsettled, TheRunsIdSaysWhatADisconnectMeans) {
  const auto id_with = [](const char* options) {
    Chat chat(GetParam(), options);
    chat.send();
    return chat.request()["runId"].text();
  };
  EXPECT_TRUE(id_with(R"({"lookup":true})").ends_with(".tied"));
  EXPECT_TRUE(id_with(R"({"resume":true})").ends_with(".held"));
  EXPECT_EQ(id_with(R"({"resume":true,"cancel":true})").find('.'), std::string::npos);
}

}  // namespace
}  // namespace runglass::test
