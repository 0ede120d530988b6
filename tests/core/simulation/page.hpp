#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "simulation/rules.hpp"
#include "simulation/scene.hpp"
#include "view/describe.hpp"

namespace runglass::simulation {

inline constexpr Duration silence = 30000;

// The real engine, with the clock, the store and the screen that a browser would give it.
class Page {
 public:
  // `carry_out` gets each effect that is for the network or a tool.
  Page(Scene& scene, std::function<void(const Json&)> carry_out)
      : scene_(scene), carry_out_(std::move(carry_out)), engine_(options()) {}

  const State& state() const { return engine_->state(); }
  Rules& rules() { return rules_; }
  Instant now() const { return now_; }
  Instant wake_at() const { return wake_at_; }
  std::size_t inputs() const { return inputs_; }

  // Gives the effects.
  Json dispatch(const Json& input) {
    const std::string text = input.dump();
    log({text});
    return take(engine_->dispatch(text, clock()));
  }

  void feed(EffectId id, const std::string& bytes) {
    log({"feed ", std::to_string(id), ": ", bytes});
    take(engine_->feed(id, bytes, clock()));
  }

  void pass_time(Duration duration) {
    now_ += duration;
    if (now_ < wake_at_) return;
    wake_at_ = never;
    dispatch(Json::typed("tick"));
  }

  // The engine hears the time just before and after, so that none of it is lost.
  void set_clock_back() {
    dispatch(Json::typed("online"));
    clock_set_back_ += hour;
    dispatch(Json::typed("online"));
  }

  void save() {
    if (std::string entry = engine_->save(false); !entry.empty()) entries_.push_back(std::move(entry));
  }

  // Opens what has been saved in a new engine.
  void reload() {
    const Json question = describe_run(state())["confirmation"];
    wake_at_ = never;
    engine_.emplace(options());
    view_ = {};
    rules_.forget_screen();
    for (const std::string& entry : entries_)
      engine_->dispatch(Json::typed("load").set("entry", entry).dump(), clock());
    rules_.expect(engine_->fault().empty(), "16. A stored thread does not open", engine_->fault());
    rules_.expect(describe_run(state())["confirmation"] == question,
                  "6. Another tab has another question than this one");
    dispatch(Json::typed("lead"));
  }

  void check_view() {
    for (const Json& operation : parse_json(engine_->pull(view_))) {
      if (operation.at(0).string() == "field" && operation.at(2).string() == "run") shown_run_ = operation.at(3);
    }
    rules_.expect(shown_run_ == describe_run(state()), "The view misses a change of the run");
  }

 private:
  static constexpr Duration hour = 3600000;

  Instant clock() const { return now_ - clock_set_back_; }

  void log(std::initializer_list<TextPiece> line) const {
    if (scene_.log != nullptr) *scene_.log += concat(line) + "\n";
  }

  std::string options() {
    static const Json fixed = parse_json(R"({"threadId":"t","feedback":true,"limits":{"memoryBytes":65536},
      "tools":{"search":{"risk":"read"},"email":{},"question":{"description":"Asks"},
      "page_save":{"runs":true,"risk":"reversible","undoes":true},"page_delete":{"runs":true}}})");
    Json options = fixed;
    options.set("protocol", scene_.protocol).set("seed", "s" + std::to_string(loads_++));
    options.set_bool("cancel", scene_.has_cancel).set_bool("lookup", scene_.has_lookup);
    std::string text = options.set_bool("resume", scene_.has_resume).dump();
    log({text});
    return text;
  }

  Json take(const std::string& text) {
    Json effects = text.empty() ? Json() : parse_json(text);
    for (const Json& effect : effects) {
      if (scene_.log != nullptr) log({"  -> ", effect.dump()});
      if (effect.is("type", "wake")) {
        wake_at_ = now_ + effect["after"].number(never);
        rules_.expect(effect["after"].number() <= silence, "16. The page sleeps for longer than any of its waits");
      } else if (!effect.is("type", "settled")) {
        carry_out_(effect);
      }
    }
    ++inputs_;
    rules_.check_state();
    return effects;
  }

  Scene& scene_;
  std::function<void(const Json&)> carry_out_;
  int loads_ = 0;
  std::optional<Engine> engine_;  // A reload makes a new one in the same place, so references to its state stay good.
  Rules rules_{engine_->state(), scene_.ledger};
  std::vector<std::string> entries_;
  View view_;
  Json shown_run_;
  std::size_t inputs_ = 0;
  Instant now_ = 1000 * hour;
  Duration clock_set_back_ = 0;
  Instant wake_at_ = never;
};

}  // namespace runglass::simulation
