#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "simulation/scene.hpp"

namespace runglass::simulation {

// One thing that a run does. Most say a word of tests/support/protocols/README.md.
struct Step {
  enum class Kind : std::uint8_t { say, run_call, give_outcome, ask, finish, fail };

  Kind kind;
  const char* word;
  Json arguments;  // The first is the call's id, if the step is about one.
};

inline Step step(Step::Kind kind, const char* word, std::initializer_list<std::string_view> arguments = {}) {
  Step made{kind, word, Json::array()};
  for (const std::string_view argument : arguments) made.arguments.push(Json::of_string(argument));
  return made;
}

// Makes up what a run will say and do, and enters its texts and calls in the ledger.
class Model {
 public:
  Model(Scene& scene, const std::string& run_id, std::deque<Step>& steps)
      : scene_(scene), dice_(scene.dice), ledger_(scene.ledger), run_id_(run_id), steps_(steps) {}

  void say(const char* word, std::initializer_list<std::string_view> arguments = {}) {
    steps_.push_back(step(Kind::say, word, arguments));
  }

  void plan_answer() {
    TrueRun& run = ledger_.runs[run_id_];
    if (scene_.can_say("signsReasoning") && dice_.one_in(4)) {
      const std::string id = new_id("r");
      say("wholeReasoning", {ledger_.texts[id] = id + ":", "signed " + id + "."});
    }
    const bool runs_tools = scene_.can_say("result") || is_hosted();
    // Some protocols would join two texts in a row, so calls come between them.
    for (std::uint32_t left = runs_tools ? dice_.below(3) : 1; left > 0; --left) {
      if (!dice_.one_in(3)) plan_text();
      if (dice_.one_in(6)) {
        const bool unknown = dice_.one_in(2);
        (unknown ? run.has_unknown : run.has_malformed) = true;
        say(unknown ? "unknown" : "malformed");
      }
      if (scene_.can_say("oversized") && scene_.fault()) {
        run.has_oversized = true;
        say("oversized");
      }
      if (runs_tools && (left > 1 || dice_.one_in(2))) plan_server_call();
    }
    plan_ending();
  }

  void plan_result(const std::string& id) {
    steps_.push_back(step(Kind::run_call, "", {id}));
    steps_.push_back(step(Kind::give_outcome, is_hosted() ? "hostedResult" : "result", {id, ledger_.calls[id].output}));
    say("step");
  }

  void plan_question(const std::string& id) {
    ledger_.calls[id].needs_approval = true;
    steps_.push_back(step(Kind::ask, scene_.is_graph ? "review" : "ask", {id}));
  }

  void plan_finish() { steps_.push_back(step(Kind::finish, "finish")); }

 private:
  using Kind = Step::Kind;

  bool is_hosted() const { return scene_.can_say("hostedCall"); }
  std::string new_id(const char* prefix) {
    return prefix + std::to_string(ledger_.texts.size() + ledger_.calls.size());
  }

  void plan_text() {
    const std::string id = new_id("t");
    ledger_.runs[run_id_].contents.push_back(id);
    std::string& text = ledger_.texts[id];
    say("openText");
    for (std::uint32_t left = 1 + dice_.below(4); left > 0; --left) {
      const std::string word = text.empty() ? id + ":" : dice_.one_in(3) ? " é😀" : dice_.one_in(2) ? " the" : " a";
      text += word;
      say("text", {word});
    }
    say("endText");
  }

  std::string plan_call(const char* opening, const char* name, bool is_dropped = false) {
    std::string id = new_id("c");
    ledger_.calls[id] = {name, run_id_};
    ledger_.runs[run_id_].contents.push_back(id);
    say(opening, {id, name});
    for (const char* piece : {R"({"to":"a)", R"(ll"})"}) say("args", {id, piece});
    steps_.push_back(is_dropped ? step(Kind::give_outcome, "dropCall", {id}) : step(Kind::say, "endCall", {id}));
    return id;
  }

  void plan_server_call() {
    const auto announcement = static_cast<std::ptrdiff_t>(steps_.size());
    const std::string id = plan_call(is_hosted() ? "hostedCall" : "call", dice_.one_in(3) ? "search" : "email");
    // A tool may run before the events that announce it have left the server. A graph stores the call first.
    if (!scene_.is_graph && dice_.one_in(2))
      steps_.insert(steps_.begin() + announcement, step(Kind::run_call, "", {id}));
    // A result may read like one of the sentences that the page writes for the model.
    if (dice_.one_in(4)) ledger_.calls[id].output = "The user declined this call.";
    plan_result(id);
  }

  void plan_page_calls(bool is_cut_short) {
    static constexpr const char* tools[] = {"page_save", "page_save", "page_delete", "question"};
    do {
      const bool is_dropped = scene_.can_say("dropCall") && dice_.one_in(6);
      const std::string id = plan_call("call", dice_.pick(tools), is_dropped);
      ledger_.calls[id].abandoned = is_cut_short || is_dropped;
      // The speaker stores a graph's message at its first call.
    } while (!scene_.is_graph && dice_.one_in(4));
  }

  void plan_ending() {
    const std::uint32_t ending = dice_.below(8);
    if (ending == 0) return steps_.push_back(step(Kind::fail, "fail", {"Oops"}));
    if (ending <= 2 && scene_.can_say("result")) return plan_question(plan_call("call", "email"));
    const bool is_cut_short = scene_.can_say("cutShort") && dice_.one_in(5);
    if (ending <= 4 && scene_.can_say("pageCalls")) plan_page_calls(is_cut_short);
    is_cut_short ? steps_.push_back(step(Kind::fail, "cutShort")) : plan_finish();
  }

  Scene& scene_;
  Dice& dice_;
  Ledger& ledger_;
  const std::string& run_id_;
  std::deque<Step>& steps_;
};

}  // namespace runglass::simulation
