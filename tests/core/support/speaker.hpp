#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace runglass::test {

inline constexpr const char* protocols[] = {"ai-sdk",           "ag-ui",     "native",   "openai-chat",
                                            "openai-responses", "anthropic", "langgraph"};

// The protocol's file in tests/support/protocols, whose README says what it holds.
const Json& templates_of(std::string_view protocol);

// Whether the word is the protocol's name, one of its traits, or something that it has events for.
bool can_express(std::string_view protocol, std::string_view word);

// The template, with each `$name` replaced by that member of `values`.
Json filled(const Json& pattern, const Json& values);

// Plays a server's side: it turns words such as `text` and `finish` into one protocol's events.
class Speaker {
 public:
  explicit Speaker(std::string_view protocol) : templates_(&templates_of(protocol)) {}

  // An array of events, which is absent if the protocol cannot say this.
  Json say(std::string_view word, const Json& arguments);
  // One server-sent event.
  std::string frame(const Json& event, std::string_view id = {}) const;

  // A LangGraph server keeps the thread, and a request holds only the changes to it.
  void hear(const Json& request_body);
  Json thread() const;

 private:
  Json say_simple(std::string_view word, const Json& first, const Json& second);
  Json say_whole_call(const Json& id, const Json& name, const Json& input);
  Json ask(const Json& ids);
  Json write(std::string_view word, Json values = Json::object());

  void begin_response(const Json& id);
  void begin_message(std::string_view id);
  Json& open_item(std::string_view key);
  Json& item(std::string_view key);
  Json extend_item(std::string_view key, const Json& delta);
  std::string new_id() { return response_ + "-" + std::to_string(++ids_made_); }
  void checkpoint();

  const Json* templates_;
  std::string response_;
  int responses_ = 0;
  int ids_made_ = 0;
  int items_opened_ = 0;
  int calls_opened_ = 0;
  // The template values of the latest text, the latest reasoning, and each call by its id.
  std::map<std::string, Json, std::less<>> items_;
  Json written_items_;  // What OpenAI Responses repeats in its last event.
  Json message_;        // The message so far, as LangGraph stores it.
  Json thread_ = Json::object();
};

}  // namespace runglass::test
