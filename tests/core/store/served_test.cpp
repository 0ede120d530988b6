// The rules of a thread that a server leads for several devices.
#include <gtest/gtest.h>

#include <string>

#include "support/chat.hpp"

namespace runglass::test {
namespace {

constexpr const char* kit = R"({"cancel":true,"lookup":true,"resume":true})";
constexpr const char* page_tool = R"({"locate":{"runs":true,"undoes":true,"risk":"reversible"}})";

void equip(Chat& chat, std::string_view page = "{}", std::string_view server = "{}") {
  chat.act(Json::typed("equip").set("page", parse_json(page)).set("server", parse_json(server)).dump());
}

Chat leader(std::string_view page = "{}", std::string_view server = "{}", const char* protocol = "ai-sdk") {
  Chat chat(protocol, kit);
  equip(chat, page, server);
  chat.press("lead");
  return chat;
}

void relay(Chat& chat, const Json& action, Key seen = 0) {
  chat.act(Json::typed("relay").set("action", action).set_number("seen", seen).dump());
}

Json sending(std::string_view text) { return Json::typed("send").set("text", text); }

void release(Chat& chat, const char* effect) {
  chat.act(Json::typed("released").set("id", chat.last(effect)["id"]).dump());
}

void answer(Chat& chat, std::string_view text) {
  chat.start();
  chat.say(text);
  chat.finish();
}

std::string shown(const Chat& chat) {
  std::string texts;
  for (const Message* message : chat.state().tree.branch()) {
    for (const Part* part : message->parts) texts += part->kind == PartKind::text ? part->text + ";" : "";
  }
  return texts;
}

// Leaves the branch "old;Old;", whose last key it gives, for "new;New;".
Key make_two_branches(Chat& chat) {
  relay(chat, sending("old"));
  answer(chat, "Old");
  const Message& old = chat.state().tree.leaf();
  relay(chat, Json::typed("edit").set("messageId", old.parent->id).set("text", "new"));
  answer(chat, "New");
  return old.key;
}

void start_page_tool(Chat& chat) {
  relay(chat, sending("Where?"));
  chat.start();
  chat.call("c", "locate", true);
  chat.finish();
  release(chat, "runTool");
}

// Streams "Ebb 🌊" and then `more`, and stops from a device that shows `units` of it.
std::string stopped_at(int units, std::string_view more, bool on_other_branch = false) {
  Chat chat = leader();
  const Key old = make_two_branches(chat);
  relay(chat, sending("Go"));
  chat.start();
  chat.say("Ebb 🌊" + std::string(more), false);
  const Message& live = *chat.state().run.answer;
  const Part& part = *live.parts.back();
  const Json lengths = parse_json("{\"" + std::to_string(part.key) + "\":" + std::to_string(units) + "}");
  relay(chat, Json::typed("stop").set("shown", lengths), on_other_branch ? old : live.key);
  return part.text;
}

TEST(Served, AStopEndsTheTextWhereItsDeviceHadIt) {
  EXPECT_EQ(stopped_at(6, " and flow"), "Ebb 🌊");
  EXPECT_EQ(stopped_at(5, " and flow"), "Ebb ");
  EXPECT_EQ(stopped_at(0, " and flow"), "");
  EXPECT_EQ(stopped_at(99, " and flow"), "Ebb 🌊 and flow");
}

TEST(Served, AStopTakesNoTextIfItsDeviceIsFarBehindOrElsewhere) {
  const std::string much(3000, 'a');
  EXPECT_EQ(stopped_at(6, much), "Ebb 🌊" + much);
  EXPECT_EQ(stopped_at(0, " and flow", true), "Ebb 🌊 and flow");
}

TEST(Served, TheServersTiersOutrankADevices) {
  Chat chat = leader(R"({"mail":{"runs":true,"risk":"read"},"wipe":{"runs":true,"risk":"read"},
                         "own":{"runs":true,"risk":"read"},"unguarded":{"risk":"read"}})",
                     R"({"mail":{"executes":true},"wipe":{"risk":"irreversible"},"own":{},"find":{"risk":"read"}})");
  relay(chat, sending("Go"));
  chat.start();
  for (const char* name : {"mail", "wipe", "own", "unguarded", "find"}) chat.call(name, name, true);
  for (const char* name : {"mail", "wipe", "unguarded"}) EXPECT_EQ(chat.card(name).string("risk"), "irreversible");
  for (const char* name : {"own", "find"}) EXPECT_EQ(chat.card(name).string("risk"), "read");
  chat.finish();
  EXPECT_EQ(chat.count("runTool"), 1U);
  EXPECT_EQ(chat.last("runTool").string("name"), "own");
}

TEST(Served, ADeviceCanRelayOnlyItsUsersActions) {
  Chat chat = leader();
  relay(chat, sending("Go"));
  for (const char* type : {"end", "reply", "load", "follow", "equip", "recite", "relay", "switchBranch"}) {
    const std::size_t refusals = chat.state().diagnostics.size();
    relay(chat, Json::typed(type));
    EXPECT_EQ(chat.state().diagnostics.size(), refusals + 1) << type;
  }
  EXPECT_EQ(chat.status(), "waiting");
}

TEST(Served, ADevicesFieldsCannotReplaceTheHistory) {
  Chat chat = leader();
  relay(chat, sending("Go"));
  for (const char* name : {"messages", "id", "runId", "resume"}) {
    EXPECT_EQ(chat.last("fetch")["merge"].string(name), "keep") << name;
  }
}

TEST(Served, AQueuedSendKeepsItsBranchThroughATakeOver) {
  Chat chat = leader();
  const Key old = make_two_branches(chat);
  relay(chat, sending("busy"));
  relay(chat, sending("mine"), old);
  chat.press("stop");
  chat.reply("cancel", R"({"stopped":true,"operations":[]})");
  chat.reload();
  relay(chat, Json::typed("sendQueued").set("id", chat.state().queue.at(0).id));
  EXPECT_EQ(shown(chat), "old;Old;mine;");
}

TEST(Served, ASendFromADeviceThatIsBehindGoesAtTheEnd) {
  Chat chat = leader();
  relay(chat, sending("a"));
  answer(chat, "A");
  const Key seen = chat.state().tree.leaf().key;
  relay(chat, sending("b"), seen);
  answer(chat, "B");
  relay(chat, sending("c"), seen);
  EXPECT_EQ(shown(chat), "a;A;b;B;c;");
}

TEST(Served, ARegenerationIsOfTheAnswerThatTheDeviceShowed) {
  Chat chat = leader();
  const Key old = make_two_branches(chat);
  relay(chat, Json::typed("regenerate").set("messageId", "none"), old);
  EXPECT_EQ(shown(chat), "new;New;");
  relay(chat, Json::typed("regenerate"), old);
  EXPECT_EQ(shown(chat), "old;");
}

TEST(Served, ADeviceKeepsItsBranchAndMayChangeItDuringARun) {
  Chat chat = leader();
  Chat device("anthropic");
  const char* const follow = R"({"type":"follow","server":true})";
  device.act(follow);
  relay(chat, sending("old"));
  answer(chat, "Old");
  device.load(chat.engine().save(true));
  const std::string old = chat.state().tree.leaf().parent->id;
  relay(chat, Json::typed("edit").set("messageId", old).set("text", "new"));
  device.load(chat.engine().save(false));
  EXPECT_EQ(shown(device), "old;Old;");
  device.act(follow);
  EXPECT_EQ(shown(device), "new;");
  device.act(Json::typed("switchBranch").set("messageId", old).dump());
  answer(chat, "New");
  device.load(chat.engine().save(true));
  EXPECT_EQ(shown(device), "old;Old;");
  EXPECT_EQ(device.status(), "done");
}

TEST(Served, APageToolWhoseDeviceVanishesHasAnUnknownOutcome) {
  Chat chat = leader(page_tool);
  start_page_tool(chat);
  chat.act(Json::typed("vanish").set("id", chat.last("runTool")["id"]).dump());
  chat.reply("runTool", "null");
  EXPECT_EQ(chat.status(), "error page_closed");
  EXPECT_TRUE(chat.card("c")["outcomeUnknown"].is_true());
  EXPECT_EQ(chat.count("runTool"), 1U);
}

TEST(Served, AnUndoWhoseDeviceVanishesIsUnknown) {
  Chat chat = leader(page_tool);
  start_page_tool(chat);
  chat.reply("runTool", "1");
  answer(chat, "Here");
  relay(chat, Json::typed("undo").set("toolCallId", "c"));
  chat.act(Json::typed("vanish").set("id", chat.last("undoTool")["id"]).dump());
  EXPECT_EQ(chat.card("c").string("undo"), "unknown");
  EXPECT_EQ(chat.status(), "done");
}

class Recital : public testing::TestWithParam<const char*> {};

TEST_P(Recital, HasEachMessageAndNothingMore) {
  Chat chat = leader("{}", "{}", GetParam());
  relay(chat, sending("First"));
  answer(chat, "Reply");
  relay(chat, sending("Unanswered"));
  chat.reload(false);
  chat.press("recite");
  const Json& messages = chat.last("data")["data"];
  ASSERT_EQ(messages.size(), 3U) << messages.dump();
  EXPECT_NE(messages.at(1).dump().find("Reply"), std::string::npos);
  EXPECT_NE(messages.at(2).dump().find("Unanswered"), std::string::npos);
  EXPECT_EQ(messages.dump().find("\".\""), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Served, Recital,
                         testing::Values("ai-sdk", "ag-ui", "native", "openai-chat", "openai-responses", "anthropic"),
                         protocol_name);

}  // namespace
}  // namespace runglass::test
