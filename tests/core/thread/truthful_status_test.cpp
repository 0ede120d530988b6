// Rules 7, 11, 13 and 14: what a status may be taken from, and which calls may run.
#include "support/chat.hpp"

namespace runglass::test {
namespace {

constexpr const char* page_tool = R"({"tools":{"save":{"runs":true,"risk":"read"}}})";
constexpr const char* lookalikes[] = {"The user declined the meeting, so I emailed the organiser.",
                                      "The user declined this call.", "This call was cancelled and never ran.",
                                      unknown_words.data()};

Json history_of(const Chat& chat) {
  for (const char* list : {"messages", "input", "history"}) {
    if (chat.request()[list].present()) return Json().set("messages", chat.request()[list]);
  }
  return {};
}

class ServerResults : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Protocols, ServerResults, testing::Values("ai-sdk", "ag-ui", "native", "anthropic"),
                         protocol_name);

TEST_P(ServerResults, AreNeverJudgedByTheirWords) {
  for (const char* words : lookalikes) {
    Chat chat(GetParam());
    chat.send();
    chat.start();
    chat.call("c1", "email");
    chat.result("c1", words);
    chat.finish();
    EXPECT_EQ(chat.card("c1").string("output"), words);
    chat.press("regenerate");
    EXPECT_TRUE(chat.run()["confirmation"].present()) << words;
    chat.send("Next");
    EXPECT_EQ(Chat(GetParam(), history_of(chat).dump()).status_of("c1"), "completed") << words;
  }
}

class PageCalls : public testing::TestWithParam<const char*> {
 protected:
  static void ask_page(Chat& chat) {
    chat.send();
    chat.start();
    chat.call("c1", "save", true);
  }
};
INSTANTIATE_TEST_SUITE_P(Protocols, PageCalls,
                         testing::Values("ai-sdk", "anthropic", "openai-chat", "openai-responses"), protocol_name);

TEST_P(PageCalls, ThatRanStillHaveRunAfterATripThroughHistory) {
  for (const char* words : lookalikes) {
    for (const char* field : {"value", "error"}) {
      Chat chat(GetParam(), page_tool);
      ask_page(chat);
      chat.finish();
      chat.act(Json::typed("reply").set("id", chat.last("runTool")["id"]).set(field, words).dump());
      const std::string status = Chat(GetParam(), history_of(chat).dump()).status_of("c1");
      EXPECT_TRUE(status == "completed" || status == "failed") << words << " is " << status;
    }
  }
}

TEST_P(PageCalls, ThatNeverRanReadBackSo) {
  Chat chat(GetParam(), R"({"tools":{"save":{"runs":true}}})");
  ask_page(chat);
  chat.finish();
  chat.act(R"({"type":"reject","toolCallId":"c1","reason":"Not now"})");
  EXPECT_EQ(Chat(GetParam(), history_of(chat).dump()).status_of("c1"), "rejected");
}

TEST_P(PageCalls, DoNotRunInAnAnswerThatWasCutShort) {
  Chat chat(GetParam(), page_tool);
  ask_page(chat);
  chat.speak("cutShort");
  chat.end();
  EXPECT_EQ(chat.count("runTool"), 0U);
  EXPECT_EQ(chat.status_of("c1"), "cancelled");
  EXPECT_EQ(chat.status(), "error cut_short");
}

TEST_P(PageCalls, TextThatWasCutShortIsMarkedAndCanGoOn) {
  Chat chat(GetParam());
  chat.send();
  chat.start();
  chat.say("The first half");
  chat.speak("cutShort");
  chat.end();
  EXPECT_EQ(chat.status(), "error cut_short");
  chat.press("retry");
  EXPECT_TRUE(chat.request_says("The first half\\n\\n[interrupted"));
  EXPECT_FALSE(chat.request_says("may have happened"));
}

struct Ending {
  const char* protocol;
  const char* events;
};

constexpr Ending limits[] = {
    {"ai-sdk", R"({"type":"finish","finishReason":"length"})"},
    {"ai-sdk", R"({"type":"finish","finishReason":"other"})"},
    {"openai-chat", R"({"choices":[{"delta":{},"finish_reason":"length"}]})"},
    {"openai-chat", R"({"choices":[{"delta":{},"finish_reason":"MAX_TOKENS"}]})"},
    {"openai-responses",
     R"({"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}})"},
    {"anthropic",
     "{\"type\":\"message_delta\",\"delta\":{\"stop_reason\":\"max_tokens\"}}\n{\"type\":\"message_stop\"}"},
};

TEST(LengthLimit, LetsTextStandButNoCallRunAndNoEmptyAnswerPass) {
  for (const auto& [protocol, events] : limits) {
    const auto status_after = [&](auto write) {
      Chat chat(protocol, page_tool);
      chat.send();
      chat.start();
      write(chat);
      chat.play(events);
      chat.end();
      EXPECT_EQ(chat.count("runTool"), 0U) << events;
      return chat.status();
    };
    EXPECT_EQ(status_after([](Chat& chat) { chat.say("Words"); }), "done") << events;
    EXPECT_EQ(status_after([](Chat& chat) { chat.call("c1", "save", true); }), "error cut_short") << events;
    EXPECT_EQ(status_after([](Chat& /*chat*/) {}), "error empty_answer") << events;
  }
}

TEST(EmptyAnswer, CanBeRetried) {
  for (const char* protocol : {"ai-sdk", "openai-chat", "openai-responses"}) {
    Chat chat(protocol);
    chat.send();
    const Json first = history_of(chat);
    chat.start();
    if (protocol == std::string_view("ai-sdk")) chat.play(R"({"type":"finish","finishReason":"stop"})");
    chat.finish();
    EXPECT_EQ(chat.status(), "error empty_answer") << protocol;
    chat.press("retry");
    EXPECT_EQ(chat.count("fetch"), 2U);
    EXPECT_EQ(history_of(chat), first);
  }
}

class AnthropicCalls : public testing::Test {
 protected:
  AnthropicCalls() {
    chat_.send();
    chat_.start();
  }
  void stop_with(const char* reason) {
    chat_.play(R"({"type":"message_delta","delta":{"stop_reason":"$1"}})", reason);
    chat_.play(R"({"type":"message_stop"})");
    chat_.end();
  }
  Chat chat_{"anthropic", page_tool};
  static constexpr const char* bare_call =
      R"({"type":"content_block_start","index":7,"content_block":{"type":"tool_use","id":"c1","name":"save","input":{}}})";
};

TEST_F(AnthropicCalls, DoNotRunAfterARefusal) {
  chat_.call("c1", "save", true);
  stop_with("refusal");
  EXPECT_EQ(chat_.count("runTool"), 0U);
}

TEST_F(AnthropicCalls, DoNotRunWhenTheSchemaWasNotMet) {
  chat_.call("c1", "save", true);
  stop_with("schema_enforcement_failed");
  EXPECT_EQ(chat_.count("runTool"), 0U);
}

TEST_F(AnthropicCalls, DoNotRunWithNoArgumentsAtTheLengthLimit) {
  chat_.play(bare_call);
  chat_.play(R"({"type":"content_block_stop","index":7})");
  stop_with("max_tokens");
  EXPECT_EQ(chat_.count("runTool"), 0U);
}

TEST_F(AnthropicCalls, DoNotRunOrGoBackIfTheirBlockIsIncomplete) {
  chat_.say("Saving");
  chat_.play(bare_call);
  chat_.play(R"({"type":"content_block_stop","index":7,"incomplete":true})");
  stop_with("pause_turn");
  EXPECT_EQ(chat_.count("runTool"), 0U);
  EXPECT_EQ(chat_.count("fetch"), 2U);
  EXPECT_EQ(chat_.told("c1"), "nothing");
}

TEST_F(AnthropicCalls, BeforeAFallbackAreDroppedWithTheirThinking) {
  chat_.speak("wholeReasoning", {"Hmm", "signed"});
  chat_.call("c1", "save", true);
  chat_.play(R"({"type":"content_block_start","index":8,"content_block":{"type":"fallback"}}
{"type":"content_block_stop","index":8})");
  chat_.call("c2", "save", true);
  stop_with("tool_use");
  EXPECT_EQ(chat_.count("runTool"), 1U);
  EXPECT_EQ(chat_.status_of("c1"), "cancelled");
  chat_.reply("runTool", R"("ok")");
  EXPECT_EQ(chat_.request()["messages"].at(1)["content"].dump(),
            R"([{"type":"fallback"},{"type":"tool_use","id":"c2","name":"save","input":{"to":"all"}}])");
}

TEST(UnfinishedCalls, DoNotRunOnOtherProtocols) {
  constexpr Ending streams[] = {
      {"openai-responses",
       R"({"type":"response.output_item.added","output_index":0,"item":{"type":"function_call","call_id":"c1","name":"save"}}
{"type":"response.function_call_arguments.delta","output_index":0,"delta":"{}"}
{"type":"response.output_item.done","output_index":0,"item":{"type":"function_call","call_id":"c1","status":"incomplete"}}
{"type":"response.completed","response":{}})"},
      {"ag-ui", R"({"type":"RUN_STARTED"}
{"type":"TOOL_CALL_START","toolCallId":"c1","toolCallName":"save"}
{"type":"RUN_FINISHED"})"},
      {"langgraph",
       R"({"event":"messages","data":[{"type":"ai","id":"m","tool_calls":[{"id":"c1","name":"save","args":{}}],"response_metadata":{"stop_reason":"max_tokens"}}]}
{"event":"end","data":{}})"}};
  for (const auto& [protocol, events] : streams) {
    Chat chat(protocol, page_tool);
    chat.send();
    chat.play(events);
    chat.end();
    EXPECT_EQ(chat.count("runTool"), 0U) << protocol;
    EXPECT_EQ(chat.status_of("c1"), "cancelled") << protocol;
  }
}

constexpr const char* long_number_call =
    R"({"type":"tool-input-available","toolCallId":"c1","toolName":"$1","input":{"account":$2}})";

TEST(LongNumbers, ShowAndGoBackDigitForDigit) {
  Chat chat("ai-sdk");
  chat.send();
  chat.play(long_number_call, "refund", "1234567890123456789");
  chat.speak("approval", {"c1"});
  chat.finish();
  EXPECT_EQ(chat.card("c1").string("inputText"), R"({"account":1234567890123456789})");
  chat.act(R"({"type":"approve","toolCallId":"c1","inputText":"{\"account\":1234567890123456788}"})");
  EXPECT_EQ(chat.status_of("c1"), "rejected") << "An edit of the last digit must not run the original.";
  EXPECT_TRUE(chat.request_says("1234567890123456788"));
}

TEST(LongNumbers, ReachAPageToolOnlyIfItCanHoldThem) {
  const auto runs_with = [](const char* number) {
    Chat chat("ai-sdk", page_tool);
    chat.send();
    chat.play(long_number_call, "save", number);
    chat.finish();
    return chat.count("runTool") == 1;
  };
  for (const char* number : {"9007199254740991", "0.30000000000000004", "1e21", "0"})
    EXPECT_TRUE(runs_with(number)) << number;
  for (const char* number : {"9007199254740993", "-1234567890123456789"}) EXPECT_FALSE(runs_with(number)) << number;
}

TEST(Clock, SetBackAnHourDelaysNoReconnect) {
  Chat chat("ai-sdk", R"({"resume":true})");
  chat.send();
  chat.start();
  chat.cut();
  chat.now -= 3600000;
  chat.wait(1000);
  EXPECT_EQ(chat.count("resume"), 1U);
}

TEST(Clock, SetBackLeavesRetryAtOnThePagesClock) {
  Chat chat("ai-sdk");
  chat.send();
  chat.now -= 3600000;
  chat.act(R"({"type":"response","status":429,"headers":{"retry-after":"5"}})");
  chat.end();
  EXPECT_EQ(chat.run()["error"]["retryAt"].number(), chat.now + 5000);
  chat.press("retry");
  chat.wait(5000);
  EXPECT_EQ(chat.count("fetch"), 2U);
}

}  // namespace
}  // namespace runglass::test
