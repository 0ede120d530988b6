#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "engine/engine.hpp"
#include "simulation/rules.hpp"
#include "view/describe.hpp"

namespace runglass::simulation {

// The real engine, with a user, a network and a clock around it. The seed decides all that they do.
class World {
 public:
  explicit World(std::uint32_t seed)
      : dice_(seed), dialect_(dialects[seed % std::size(dialects)]), engine_(options()) {}

  // The first rule that was broken, with the inputs that led there.
  std::string play() {
    for (int step = 0; step < 120 && broken_.empty(); ++step) {
      const std::uint32_t choice = dice_.below(12);
      if (choice < 2) act();
      if (choice >= 2 && choice < 6) backend_.work();
      if (choice >= 6 && choice < 11) serve();
      if (choice == 11) pass_time(dice_.one_in(10) ? 40000 : dice_.below(1500));
      note(check_state(engine_.state(), backend_));
      check_view();
    }
    if (broken_.empty()) heal();
    return broken_.empty() ? broken_ : broken_ + "\n" + log_;
  }

 private:
  // An effect that has not been answered in full.
  struct Pending {
    Json effect;
    bool begun = false;
    std::string run_id{};
    std::size_t next_event = 0;
    std::string bytes{};
  };

  std::string options() {
    Json options =
        parse_json(R"({"seed":"s","threadId":"t","tools":{"search":{"risk":"read"},"question":{"description":"Asks"},
      "page_save":{"runs":true,"risk":"reversible"},"page_delete":{"runs":true}}})");
    options.set("protocol", dialect_.protocol).set_bool("resume", resumable_);
    options.set_bool("cancel", !dice_.one_in(4)).set_bool("lookup", !dice_.one_in(4));
    log_ = options.dump() + "\n";
    return options.dump();
  }

  void note(const std::string& broken) {
    if (broken_.empty()) broken_ = broken;
  }

  void check_view() {
    for (const Json& operation : parse_json(engine_.pull(view_))) {
      if (operation.at(0).string() == "field" && operation.at(2).string() == "run") shown_run_ = operation.at(3);
    }
    if (shown_run_ != describe_run(engine_.state())) note("the view misses a change of the run");
  }

  bool fault() { return faulty_ && dice_.one_in(fault_rarity_); }

  Json dispatch(const std::string& action) {
    log_ += action + "\n";
    return take(engine_.dispatch(action, now_));
  }

  Json take(const std::string& text) {
    Json effects = parse_json(text);
    for (const Json& effect : effects) {
      log_ += "  -> " + effect.pick({"type", "id", "runId", "toolCallId", "after"}).dump() + "\n";
      if (effect.is("type", "wake")) {
        wake_at_ = now_ + effect["after"].number(never);
      } else if (effect.is("type", "abort")) {
        abort(effect["id"].count());
      } else if (!effect.is("type", "settled")) {
        begin(effect);
      }
    }
    return effects;
  }

  void begin(const Json& effect) {
    Pending& pending = pending_[effect["id"].count()] = {effect};
    pending.run_id = effect.is("type", "fetch") ? engine_.state().run.id : effect["runId"].text();
    if (effect.is("type", "runTool")) {
      if (!is_active(engine_.state().run.status)) note("a page tool starts after the run has ended");
      ++backend_.ledger[effect["toolCallId"].text()].effects;
    }
    if (!effect.is("type", "fetch")) return;
    note(check_request(effect["body"], backend_));
    const std::vector<Claim> claims = claims_in(effect["body"]);
    for (const Claim& claim : claims) backend_.ledger[claim.call_id].approvals += claim.outcome == "approved" ? 1 : 0;
    // The page cannot tell whether a request that failed had arrived.
    if (!fault()) backend_.begin(pending.run_id, claims);
  }

  void abort(EffectId id) {
    const auto found = pending_.find(id);
    if (found == pending_.end() || found->second.effect.is("type", "runTool")) return;
    if (found->second.effect.is("type", "fetch") && !resumable_ && dice_.one_in(2)) backend_.stop(found->second.run_id);
    pending_.erase(found);
  }

  void finish(EffectId id, const char* type, const std::string& rest) {
    pending_.erase(id);
    dispatch(spell(R"({"type":"$1","id":$2)", type, std::to_string(id)) + rest + "}");
  }

  void serve() {
    if (pending_.empty()) return;
    auto& [id, pending] = *std::next(pending_.begin(), dice_.below(pending_.size()));
    const Json effect = pending.effect;
    if (effect.is("type", "fetch") || effect.is("type", "resume")) return stream(id, pending);
    if (effect.is("type", "runTool")) return finish(id, "reply", R"(,"value":"ok")");
    if (fault()) return finish(id, "reply", R"(,"error":"404")");
    const Json value =
        effect.is("type", "cancel") ? backend_.cancel(pending.run_id) : backend_.look_up(effect["toolCallId"].text());
    finish(id, "reply", R"(,"value":)" + value.dump());
  }

  void stream(EffectId id, Pending& pending) {
    const auto run = backend_.runs.find(pending.run_id);
    if (run == backend_.runs.end() || fault()) return finish(id, "end", dice_.one_in(2) ? R"(,"error":"reset")" : "");
    if (!std::exchange(pending.begun, true)) {
      // A server may go back further than it was asked to.
      const std::size_t cursor = parse_json(pending.effect.string("lastEventId")).count();
      pending.next_event = cursor - dice_.below(cursor + 1);
      dispatch(spell(R"({"type":"response","id":$1,"status":200})", std::to_string(id)));
      return;
    }
    for (const std::vector<std::string>& events = run->second.events; pending.next_event < events.size();) {
      const std::string frame = (numbered_ ? "id: " + std::to_string(pending.next_event + 1) + "\n" : "") +
                                "data: " + events[pending.next_event] + "\n\n";
      pending.bytes += numbered_ && fault() ? frame + frame : frame;
      ++pending.next_event;
    }
    if (pending.bytes.empty() && run->second.over) return finish(id, "end", "");
    const std::string chunk = pending.bytes.substr(0, dice_.one_in(2) ? dice_.below(150) : SIZE_MAX);
    pending.bytes.erase(0, chunk.size());
    log_ += chunk;
    const std::size_t frozen = shown_text();
    const bool stopped = engine_.state().run.stop != StopStatus::none;
    take(engine_.feed(id, chunk, now_));
    if (stopped && engine_.state().run.status == RunStatus::interrupted && shown_text() != frozen)
      note("text moves after Stop");
    if (shown_text() < frozen) note("text shrinks");
  }

  std::size_t shown_text() const {
    std::size_t size = 0;
    for (const auto& message : engine_.state().tree.messages()) {
      for (const Part* part : message->parts) size += part->text.size();
    }
    return size;
  }

  void pass_time(Duration duration) {
    now_ += duration;
    if (now_ < wake_at_) return;
    wake_at_ = never;
    dispatch(R"({"type":"tick"})");
  }

  void stop() {
    const bool live = engine_.state().run.responding && engine_.state().connection == ConnectionStatus::live;
    const Json effects = dispatch(R"({"type":"stop"})");
    const auto reaches = [](const Json& effect) { return effect.is("type", "cancel") || effect.is("type", "abort"); };
    if (live && std::ranges::none_of(effects, reaches)) note("Stop does not reach the backend");
  }

  // Presses anything, allowed or not. Only the user's word on an outcome is always true.
  void act() {
    static constexpr const char* actions[] = {R"({"type":"send","text":"Hi"})",
                                              R"({"type":"send","text":"Hi"})",
                                              R"({"type":"send","text":"Now","whenWorking":"interrupt"})",
                                              R"({"type":"retry"})",
                                              R"({"type":"retry"})",
                                              R"({"type":"regenerate"})",
                                              R"({"type":"confirm"})",
                                              R"({"type":"online"})",
                                              R"({"type":"edit","messageId":"$2","text":"Or"})",
                                              R"({"type":"switchBranch","messageId":"$2"})",
                                              R"({"type":"approve","toolCallId":"$1"})",
                                              R"({"type":"approve","toolCallId":"$1"})",
                                              R"({"type":"approve","toolCallId":"$1"})",
                                              R"({"type":"reject","toolCallId":"$1"})",
                                              R"({"type":"respond","toolCallId":"$1","output":"ok"})"};
    const State& state = engine_.state();
    if (dice_.one_in(8)) return stop();
    const std::string call =
        state.open_calls.empty() ? "c0" : state.open_calls[dice_.below(state.open_calls.size())]->id;
    if (const auto truth = backend_.ledger.find(call); dice_.one_in(12) && truth != backend_.ledger.end()) {
      if (truth->second.effects > 0)
        dispatch(spell(R"({"type":"resolveOutcome","toolCallId":"$1","status":"completed"})", call));
      return;
    }
    const auto& messages = state.tree.messages();
    dispatch(spell(actions[dice_.below(std::size(actions))], call, messages[dice_.below(messages.size())]->id));
  }

  // Once the faults stop, everything must come to rest.
  void heal() {
    faulty_ = false;
    const State& state = engine_.state();
    for (int round = 0; round < 2; ++round) {
      int step = 0;
      for (; step < 5000 && broken_.empty() && (backend_.work() || !pending_.empty() || wake_at_ != never); ++step) {
        if (pending_.empty() && wake_at_ != never) pass_time(wake_at_ - now_);
        serve();
        note(check_state(state, backend_));
      }
      if (step == 5000) note("work never ends");
      if (round == 0) dispatch(R"({"type":"online"})");
    }
    if (is_working(state.run) || state.run.stop == StopStatus::requested) note("the run never ends");
    for (const Part* part : state.open_calls) {
      if (part->call->status != ToolStatus::cancelling) continue;
      if (!part->call->outcome_unknown || state.config.can_look_up) note("a call is left cancelling: " + part->id);
    }
  }

  Dice dice_;
  const Dialect& dialect_;
  bool resumable_ = dice_.one_in(2);
  bool numbered_ = dice_.one_in(2);
  std::size_t fault_rarity_ = 4 + dice_.below(40);
  bool faulty_ = true;
  std::string log_;
  Engine engine_;
  View view_;
  Json shown_run_;
  Backend backend_{dialect_, dice_};
  std::map<EffectId, Pending> pending_;
  Instant now_ = 1000;
  Instant wake_at_ = never;
  std::string broken_;
};

}  // namespace runglass::simulation
