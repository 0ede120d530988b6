// Rule 12: "declined" and "never ran" come from whoever holds the ledger. Also what a stored thread holds back.
#include "support/chat.hpp"

namespace runglass::test {
namespace {

constexpr const char* with_kit = R"({"cancel":true,"lookup":true})";
constexpr const char* it_ran = R"({"toolCallId":"c1","status":"completed","output":"sent"})";
constexpr const char* it_never_ran = R"({"toolCallId":"c1","status":"cancelled"})";

std::string stale(const std::string& operation) {
  return R"({"error":{"code":"stale_history"},"operations":[)" + operation + "]}";
}

void ask(Chat& chat) {
  chat.send();
  chat.start();
  chat.ask("c1", "email");
}

class Ledger : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Protocols, Ledger, testing::Values("ai-sdk", "ag-ui", "native"), protocol_name);

TEST_P(Ledger, ACallIsDeclinedOnceTheServerHasTakenTheDenial) {
  Chat chat(GetParam(), with_kit);
  ask(chat);
  chat.press("reject", "c1");
  EXPECT_EQ(chat.status_of("c1"), "awaiting_approval");
  EXPECT_EQ(chat.card("c1")["approval"].string("decision"), "rejected");
  chat.start();
  EXPECT_EQ(chat.status_of("c1"), "rejected");
}

TEST_P(Ledger, AStaleDenialGivesWayToWhatRan) {
  for (const char* options : {with_kit, "{}"}) {
    Chat chat(GetParam(), options);
    ask(chat);
    chat.press("reject", "c1");
    chat.refuse(409, stale(it_ran));
    EXPECT_EQ(chat.status_of("c1"), "completed");
    EXPECT_EQ(chat.count("fetch"), 3U);
    EXPECT_EQ(chat.told("c1"), "sent");
    EXPECT_FALSE(chat.request_says("declined"));
  }
}

TEST_P(Ledger, AStaleDenialOfACallStillAtWorkSaysThatItsOutcomeIsUnknown) {
  Chat chat(GetParam(), with_kit);
  ask(chat);
  chat.press("reject", "c1");
  chat.refuse(409, stale(R"({"toolCallId":"c1","status":"running"})"));
  EXPECT_EQ(chat.told("c1"), unknown_words);
  chat.reply("lookup", it_ran);
  EXPECT_EQ(chat.status_of("c1"), "completed");
}

TEST_P(Ledger, AnApprovalOfWhatAnotherDeviceDeclinedNeverRan) {
  Chat chat(GetParam(), with_kit);
  ask(chat);
  chat.press("approve", "c1");
  chat.refuse(409, stale(it_never_ran));
  EXPECT_EQ(chat.status_of("c1"), "cancelled");
  EXPECT_EQ(chat.told("c1"), "This call was cancelled and never ran.");
}

TEST_P(Ledger, AServerThatGoesOnRefusingEndsTheRun) {
  Chat chat(GetParam(), with_kit);
  chat.send();
  for (int refusal = 0; refusal < 4; ++refusal) chat.refuse(409, stale(it_ran));
  EXPECT_EQ(chat.status(), "error http_error");
  EXPECT_EQ(chat.count("fetch"), 4U);
}

TEST_P(Ledger, StopAtAnApprovalAsksWhatBecameOfIt) {
  for (const char* answer : {it_ran, it_never_ran}) {
    Chat chat(GetParam(), with_kit);
    ask(chat);
    chat.press("stop");
    EXPECT_EQ(chat.status_of("c1"), "cancelling");
    chat.reply("lookup", answer);
    EXPECT_EQ(chat.status_of("c1"), answer == it_ran ? "completed" : "cancelled");
  }
}

TEST_P(Ledger, AMessageInPlaceOfAnAnswerWaitsToHear) {
  for (const char* answer : {it_ran, it_never_ran}) {
    Chat chat(GetParam(), R"({"lookup":true})");
    ask(chat);
    chat.send("Never mind");
    EXPECT_EQ(chat.count("fetch"), 1U);
    chat.reply("lookup", answer);
    EXPECT_EQ(chat.status_of("c1"), answer == it_ran ? "completed" : "rejected");
    EXPECT_EQ(chat.told("c1"), answer == it_ran ? "sent" : "The user declined this call.");
  }
}

TEST_P(Ledger, ARegenerationPastAnOpenApprovalAsksIfAnotherDeviceGaveIt) {
  for (const char* answer : {it_ran, it_never_ran}) {
    Chat chat(GetParam(), R"({"lookup":true})");
    ask(chat);
    chat.press("regenerate");
    chat.reply("lookup", answer);
    EXPECT_EQ(chat.status(), answer == it_ran ? "error unseen_call" : "waiting");
  }
}

TEST_P(Ledger, ADenialThatMayNotHaveArrivedIsLookedUp) {
  Chat chat(GetParam(), R"({"lookup":true})");
  ask(chat);
  chat.press("reject", "c1");
  chat.cut();
  EXPECT_EQ(chat.status_of("c1"), "cancelling");
  chat.reply("lookup", it_never_ran);
  EXPECT_EQ(chat.status_of("c1"), "rejected");
}

TEST_P(Ledger, AnApprovalThatGotA401NeverRanAndCanBeRetried) {
  Chat chat(GetParam());
  ask(chat);
  chat.press("approve", "c1");
  chat.refuse(401);
  EXPECT_EQ(chat.status_of("c1"), "cancelled");
  chat.press("retry");
  EXPECT_EQ(chat.told("c1"), "This call was cancelled and never ran.");
}

TEST_P(Ledger, RetryAfterSigningInLooksUpWhatThe401Hid) {
  Chat chat(GetParam(), R"({"lookup":true})");
  ask(chat);
  chat.press("approve", "c1");
  chat.refuse(401);
  chat.fail("lookup", 401);
  EXPECT_TRUE(chat.card("c1")["outcomeUnknown"].is_true());
  chat.press("retry");
  EXPECT_EQ(chat.count("fetch"), 2U);
  chat.reply("lookup", it_never_ran);
  EXPECT_EQ(chat.told("c1"), "This call was cancelled and never ran.");
}

TEST_P(Ledger, AnApprovalThatWaitsForTheStoreIsNotRunning) {
  Chat chat(GetParam());
  chat.press("lead");
  ask(chat);
  chat.press("approve", "c1");
  EXPECT_EQ(chat.status_of("c1"), "awaiting_approval");
  chat.act(Json::typed("released").set("id", chat.last("fetch")["id"]).dump());
  EXPECT_EQ(chat.status_of("c1"), "running");
}

TEST_P(Ledger, AnApprovalThatWaitsForTheStoreIsStoppedInTime) {
  Chat chat(GetParam());
  chat.press("lead");
  ask(chat);
  chat.press("approve", "c1");
  chat.press("stop");
  EXPECT_EQ(chat.status_of("c1"), "cancelled");
  EXPECT_EQ(chat.last("abort")["id"], chat.last("fetch")["id"]);
}

TEST_P(Ledger, AnApprovalThatWasSavedMayHaveGone) {
  Chat chat(GetParam());
  chat.press("lead");
  ask(chat);
  chat.press("approve", "c1");
  chat.reload();
  EXPECT_EQ(chat.status_of("c1"), "cancelling");
  EXPECT_EQ(chat.count("fetch"), 0U);
}

TEST(OpenQuestion, KeepsATurnFromBeingDoneAfterStop) {
  Chat chat("ai-sdk", R"({"cancel":true})");
  chat.send();
  chat.start();
  chat.call("c1", "email");
  chat.speak("approval", {"c1"});
  chat.press("reject", "c1");
  chat.press("stop");
  chat.finish();
  EXPECT_EQ(chat.status(), "interrupted confirmed");
}

TEST(OpenQuestion, IsAnsweredOnceALostStreamIsBack) {
  Chat chat("ai-sdk");
  chat.send();
  chat.start();
  chat.call("c1", "email");
  chat.speak("approval", {"c1"});
  chat.press("reject", "c1");
  chat.cut();
  chat.engine().feed(0, "data: {\"type\":\"finish\"}\n\n", chat.now);
  chat.act(R"({"type":"end"})");
  EXPECT_EQ(chat.told("c1"), "The user declined this call.");
}

TEST(StoredThread, APageToolThatWaitsForTheStoreIsNotRunning) {
  Chat chat("ai-sdk", R"({"tools":{"save":{"runs":true,"risk":"reversible"}}})");
  chat.press("lead");
  chat.send();
  chat.start();
  chat.call("c1", "save", true);
  chat.finish();
  EXPECT_EQ(chat.status_of("c1"), "input_streaming");
  chat.act(Json::typed("released").set("id", chat.last("runTool")["id"]).dump());
  EXPECT_EQ(chat.status_of("c1"), "running");
}

TEST(StoredThread, AQuestionThatOneTabAnswersIsGoneFromTheOther) {
  Chat other("ai-sdk");
  other.send();
  other.start();
  other.call("c1", "email");
  other.result("c1");
  other.finish();
  other.press("regenerate");
  Chat chat("ai-sdk");
  chat.load(other.engine().save(true));
  chat.press("lead");
  chat.press("regenerate");
  chat.press("confirm");
  chat.start();
  chat.say("Sent again");
  chat.finish();

  other.load(chat.engine().save(false));
  EXPECT_FALSE(other.run()["confirmation"].present());
  other.press("lead");
  other.press("confirm");
  EXPECT_EQ(other.count("fetch"), 1U);
}

TEST(Confirmation, CoversOnlyTheCallsThatItShowed) {
  Chat chat("ai-sdk");
  chat.send();
  chat.start();
  chat.call("c1", "email");
  chat.result("c1");
  chat.ask("c2", "refund");
  chat.press("regenerate");
  chat.press("approve", "c2");
  chat.result("c2");
  chat.finish();
  chat.press("confirm");
  EXPECT_EQ(chat.count("fetch"), 2U);
  EXPECT_EQ(chat.run()["confirmation"]["tools"].size(), 2U);
}

}  // namespace
}  // namespace runglass::test
