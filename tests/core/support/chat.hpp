#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_parse.hpp"
#include "engine/engine.hpp"
#include "simulation/claims.hpp"
#include "support/speaker.hpp"
#include "thread/model_words.hpp"
#include "view/describe.hpp"

namespace runglass::test {

// An engine whose user, server and clock the test plays by hand.
class Chat {
 public:
  // `options` is JSON, and adds to the protocol's name.
  explicit Chat(std::string_view protocol, std::string_view options = "{}")
      : options_(parse_json(options)), speaker_(protocol), hosts_tools_(can_express(protocol, "hostedCall")) {
    options_.set("protocol", protocol).set("threadId", "t");
    start_engine();
  }

  Engine& engine() { return *engine_; }
  const State& state() const { return engine_->state(); }

  // The user and the page.

  void act(std::string_view action) { take(engine_->dispatch(action, now)); }
  void press(const char* type) { act(Json::typed(type).dump()); }
  void press(const char* type, std::string_view call_id) { act(Json::typed(type).set("toolCallId", call_id).dump()); }
  void send(std::string_view text = "Hello") { act(Json::typed("send").set("text", text).dump()); }

  // Moves the clock, and fires the timer each time that it is due.
  void wait(Duration duration) {
    for (; timer_ <= duration; press("tick")) {
      duration -= timer_;
      now += std::exchange(timer_, never);
    }
    timer_ -= duration;
    now += duration;
  }

  // Closes the page, and opens what it had stored. Unless it `leads`, it only follows another tab.
  void reload(bool leads = true) {
    const std::string entry = engine_->copy();
    start_engine();
    load(entry);
    if (leads) press("lead");
  }
  void load(std::string_view entry) { act(Json::typed("load").set("entry", entry).dump()); }

  // The server.

  // Events as JSON, one a line, on the latest request. `$1` and `$2` stand for the next two arguments.
  void play(const std::string& events, std::string_view id = {}, std::string_view text = {}) {
    std::string lines = filled(Json::of_string(events), Json().set("1", id).set("2", text)).text() + "\n";
    for (std::size_t end = 0; (end = lines.find('\n')) != std::string::npos; lines.erase(0, end + 1)) {
      if (end > 0) feed("data: " + lines.substr(0, end) + "\n\n");
    }
  }
  void feed(std::string_view bytes) { take(engine_->feed(last("fetch")["id"].count(), bytes, now)); }
  // One of the words in tests/support/protocols/README.md.
  void speak(const char* word, std::initializer_list<std::string_view> arguments = {}) {
    Json list = Json::array();
    for (const std::string_view argument : arguments) list.push(Json::of_string(argument));
    const Json events = speaker_.say(word, list);
    EXPECT_TRUE(events.present()) << "The protocol cannot say " << word;
    for (const Json& event : events) feed(speaker_.frame(event));
  }
  void start() { speak("start", {"m-" + state().run.id, state().run.id}); }
  void say(std::string_view text, bool whole = true) {
    speak("openText");
    speak("text", {text});
    if (whole) speak("endText");
  }
  // Its arguments are {"to":"all"}.
  void call(std::string_view id, std::string_view name, bool on_page = false) {
    speak(hosts_tools_ && !on_page ? "hostedCall" : "call", {id, name});
    speak("args", {id, R"({"to":"all"})"});
    speak("endCall", {id});
  }
  void result(std::string_view id, std::string_view output = "ok") {
    speak(hosts_tools_ ? "hostedResult" : "result", {id, output});
  }
  // Makes the call, asks for its approval, and ends the response.
  void ask(std::string_view id, std::string_view name) {
    call(id, name);
    speak("ask", {id});
    end();
  }
  void finish() {
    speak("finish");
    end();
  }
  void end(std::string_view error = {}) {
    act(Json::typed("end").set("id", last("fetch")["id"]).set_if_any("error", error).dump());
  }
  void cut() { end("reset"); }
  void refuse(int status, std::string_view body = {}) {
    act(Json::typed("response").set("id", last("fetch")["id"]).set_number("status", status).dump());
    feed(body);
    end();
  }
  // Both answer the latest effect of this type.
  void reply(const char* type, std::string_view value) {
    act(Json::typed("reply").set("id", last(type)["id"]).set("value", parse_json(value)).dump());
  }
  void fail(const char* type, int status = 0) {
    act(Json::typed("reply").set("id", last(type)["id"]).set("error", "Failed").set_number("status", status).dump());
  }

  // What came of it.

  std::size_t count(const char* type) const {
    return std::ranges::count_if(effects_, [type](const Json& effect) { return effect.is("type", type); });
  }
  const Json& last(const char* type) const {
    const auto found = std::find_if(effects_.rbegin(), effects_.rend(),
                                    [type](const Json& effect) { return effect.is("type", type); });
    return found == effects_.rend() ? Json::none() : *found;
  }
  const Json& request() const { return last("fetch")["body"]; }
  bool request_says(std::string_view words) const { return request().dump().find(words) != std::string::npos; }
  // What the latest request tells the model of the call.
  std::string told(std::string_view call_id) const {
    for (const simulation::Claim& claim : simulation::Claims(request())) {
      if (claim.call_id == call_id && !claim.outcomes.empty()) return claim.outcomes.back();
    }
    return "nothing";
  }

  Json run() const { return describe_run(state()); }
  // The run's status, with its error's code or the state of its stop.
  std::string status() const {
    const Run& run = state().run;
    const std::string detail = run.error.present() ? run.error["code"].text() : name_of(run.stop);
    return name_of(run.status) + (detail.empty() ? "" : " " + detail);
  }
  Json card(std::string_view id) const {
    const Part* const part = state().tree.find_shown_call(id);
    return part == nullptr ? Json() : describe_part(state(), *part);
  }
  std::string status_of(std::string_view call_id) const { return std::string(card(call_id).string("status")); }

  Instant now = 1.8e12;

 private:
  void start_engine() {
    engine_ = std::make_unique<Engine>(options_.set("seed", "s" + std::to_string(++page_loads_)).dump());
    EXPECT_EQ(engine_->fault(), "");
    effects_.clear();
    timer_ = never;
  }

  void take(const std::string& effects) {
    for (const Json& effect : parse_json(effects)) {
      if (effect.is("type", "wake")) timer_ = effect["after"].number(never);
      effects_.push_back(effect);
    }
  }

  Json options_;
  Speaker speaker_;
  bool hosts_tools_;
  std::unique_ptr<Engine> engine_;
  std::vector<Json> effects_;
  Duration timer_ = never;
  int page_loads_ = 0;
};

// Names a test after its protocol.
inline std::string protocol_name(const testing::TestParamInfo<const char*>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace runglass::test
