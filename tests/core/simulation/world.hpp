#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/json_parse.hpp"
#include "engine/engine.hpp"
#include "simulation/backend.hpp"
#include "simulation/network.hpp"
#include "simulation/rules.hpp"
#include "simulation/user.hpp"
#include "view/describe.hpp"

namespace runglass::simulation {

// The real engine, with a user, a network and a clock around it. The seed decides all that they do.
class World {
 public:
  // `log` gets every input and effect.
  explicit World(std::uint32_t seed, std::string* log = nullptr)
      : dice_(seed), dialect_(dialects[seed % std::size(dialects)]), log_(log), engine_(options()) {
    if (is_stored_) dispatch(Json::typed("lead"));
  }

  // The first rule that was broken, if any.
  std::string play() {
    for (int step = 0; step < steps && rules_.broken().empty(); ++step) {
      const std::uint32_t choice = dice_.below(14);
      if (choice < 2) act(press_something(state_, ledger_, dice_));
      for (std::uint32_t left = choice >= 2 && choice < 7 ? 1 + dice_.below(3) : 0; left > 0; --left) backend_.work();
      if (choice >= 7 && choice < 13 && !pending_.empty()) serve(dice_.pick(pending_).first);
      if (choice == 13) pass_time(dice_.one_in(10) ? 40000 : dice_.below(1500));
      if (dice_.one_in(100)) dispatch(Json::typed("online"));
      if (can_look_up_ && !dialect_.is_native && dice_.one_in(25)) backend_.approve_elsewhere();
      if (dice_.one_in(60) && weather_.faulty) backend_.kill(weather_.resumable);
      if (dice_.one_in(200)) set_clock_back();
      if (is_stored_ && dice_.one_in(4)) save();
      if (is_stored_ && dice_.one_in(40)) reload(true);
      if (dice_.one_in(8)) check_view();
    }
    if (rules_.broken().empty()) heal();
    return rules_.broken();
  }

 private:
  static constexpr int steps = 150;
  static constexpr Duration silence = 30000;
  static constexpr Duration hour = 3600000;

  // An effect that has not been answered in full.
  struct Pending {
    Json effect;
    std::string run_id;
    Instant stalled_until = 0;
    bool delivered = true;  // The page cannot tell whether a request that failed had arrived.
    bool held = false;      // It waits for the thread to be saved.
    bool unauthorized = false;
    bool begun = false;
    bool aborted = false;
    Body body{};
  };

  std::string options() {
    Json options = parse_json(R"({"threadId":"t","feedback":true,"tools":{"search":{"risk":"read"},"email":{},
      "question":{"description":"Asks"},"page_save":{"runs":true,"risk":"reversible","undoes":true},
      "page_delete":{"runs":true}}})");
    options.set("protocol", dialect_.protocol).set_bool("resume", weather_.resumable);
    options.set_bool("cancel", can_cancel_).set_bool("lookup", can_look_up_);
    options.set("seed", "s" + std::to_string(page_loads_++));
    if (log_ != nullptr) *log_ += options.dump() + "\n";
    return options.dump();
  }

  // Inputs, and the effects that come of them.

  Json dispatch(const Json& action) {
    if (log_ != nullptr) *log_ += action.dump() + "\n";
    return take(engine_->dispatch(action.dump(), now_ - clock_set_back_));
  }

  Json take(const std::string& text) {
    Json effects = text.empty() ? Json() : parse_json(text);
    for (const Json& effect : effects) {
      if (log_ != nullptr) *log_ += "  -> " + effect.dump() + "\n";
      if (effect.is("type", "wake")) {
        wake_at_ = now_ + effect["after"].number(never);
        rules_.expect(effect["after"].number() <= silence, "16. The page sleeps for longer than any of its waits");
      } else if (effect.is("type", "abort")) {
        abort(effect["id"].count());
      } else if (!effect.is("type", "settled")) {
        begin(effect);
      }
    }
    ++inputs_;
    rules_.check_state();
    return effects;
  }

  void begin(const Json& effect) {
    const bool posts = effect.is("type", "fetch") || effect.is("type", "call");
    Pending& pending = pending_[effect["id"].count()] = {effect, posts ? state_.run.id : effect["runId"].text()};
    if (posts || effect.is("type", "resume")) heard_at_ = now_;
    pending.held = effect["once"].is_true();
    if (posts) check_post(effect["body"]);
    if (effect.is("type", "runTool")) {
      rules_.expect(is_active(state_.run.status), "4. A page tool starts after the run has ended");
    }
    if (!pending.held) return carry_out(pending);
    for (const Claim& claim : Claims(effect["body"])) {
      const bool is_running = state_.tree.find_shown_call(claim.call_id)->call->status == ToolStatus::running;
      rules_.expect(!is_running || ledger_.calls[claim.call_id].approvals > 0,
                    "9. A call runs before anything is sent");
    }
  }

  void carry_out(Pending& pending) {
    const Json& effect = pending.effect;
    if (effect["event"].is("type", "thumb")) ledger_.rated.erase(effect["event"]["message_id"].text());
    if (effect.is("type", "runTool")) {
      TrueCall& call = ledger_.calls[effect["toolCallId"].text()];
      rules_.expect(!call.may_have_run(), "6. A page tool starts twice");
      rules_.expect(!call.abandoned, "13. A call runs that the provider did not stand by");
      call.running = true;
    }
    if (!effect.is("type", "fetch") && !effect.is("type", "call")) return;
    pending.delivered = !weather_.fault();
    pending.unauthorized = !pending.delivered && dice_.one_in(2);
    post(pending.run_id, effect["body"], pending.delivered);
  }

  void check_post(const Json& body) {
    if (body["approvalId"].present()) return;
    rules_.check_request(body, Claims(body));
    for (const auto& [id, call] : ledger_.calls) {
      const bool is_unseen = call.name == "email" && call.may_have_run() && state_.tree.find_shown_call(id) == nullptr;
      if (is_unseen && !call.approved_elsewhere) rules_.check_unseen_effect(ledger_.runs[call.run_id], body.dump());
    }
    for (auto& [id, run] : ledger_.runs) run.passed = true;
    answers_[state_.run.id] = state_.run.answer->key;
  }

  void post(const std::string& run_id, const Json& body, bool delivered) {
    if (const std::string call_id = body["approvalId"].text(); !call_id.empty()) {
      if (body.is("decision", "approved")) ++ledger_.calls[call_id].approvals;
      if (delivered) backend_.decide(body["runId"].text(), call_id, body["decision"].text());
      return;
    }
    const Claims claims(body);
    if (!rules_.broken().empty()) return;
    for (const Claim& claim : claims) ledger_.calls[claim.call_id].approvals += claim.outcomes[0] == "approved" ? 1 : 0;
    if (!delivered) return;
    backend_.begin(run_id, claims);
    TrueRun& run = ledger_.runs[run_id];
    run.answer = answers_[run_id];
    // A request that was refused has approved nothing.
    for (const Claim& claim : claims) {
      if (!run.refusal.empty() && claim.outcomes[0] == "approved") --ledger_.calls[claim.call_id].approvals;
    }
  }

  void abort(EffectId id) {
    const auto found = pending_.find(id);
    if (found == pending_.end()) return;
    Pending& pending = found->second;
    pending.aborted = true;
    if (pending.held) return void(pending_.erase(id));
    if (pending.effect.is("type", "runTool")) return;
    if (pending.effect.is("type", "fetch") && !weather_.resumable && dice_.one_in(2)) backend_.stop(pending.run_id);
    close(id);
  }

  void close(EffectId id) {
    // A decision's request that is still out takes the place of the stream, and has its own time to answer.
    if (dialect_.is_native && pending_.contains(id) && pending_.at(id).run_id == state_.run.id) taken_over_at_ = now_;
    pending_.erase(id);
  }

  // Answers, in any order.

  void serve(EffectId id) {
    if (!pending_.contains(id)) return;
    Pending& pending = pending_.at(id);
    if (weather_.faulty && pending.stalled_until > now_) return;
    if (weather_.fault()) return void(pending.stalled_until = now_ + dice_.below(dice_.one_in(2) ? 4000 : 60000));
    if (pending.held) return release(id, pending);
    if (pending.effect.is("type", "fetch") || pending.effect.is("type", "resume")) return stream(id, pending);
    const Pending done = std::move(pending_.extract(id).mapped());
    Json reply = answer(done);
    dispatch(reply.set("type", "reply").set("id", done.effect["id"]));
    check_reply(done.effect, reply["value"]);
    if (weather_.fault()) dispatch(reply);
  }

  Json answer(const Pending& pending) {
    const Json& effect = pending.effect;
    const std::string call_id = effect["toolCallId"].text();
    if (effect.is("type", "runTool")) return run_page_tool(ledger_.calls[call_id], pending.aborted);
    if (weather_.fault()) return Json().set("error", "Refused").set_number("status", dice_.one_in(2) ? 401 : 404);
    if (effect.is("type", "cancel") && weather_.fault()) {
      if (ledger_.runs.contains(pending.run_id)) ledger_.runs[pending.run_id].disowned = true;
      return Json().set("value", Json().set_bool("stopped", false).set_bool("unknown", true));
    }
    Json value = Json::object();
    if (effect.is("type", "undoTool")) ledger_.calls[call_id].undone = true;
    if (effect["event"].is("type", "thumb")) ledger_.rated.insert(effect["event"]["message_id"].text());
    if (effect.is("type", "cancel")) value = backend_.cancel(pending.run_id);
    if (effect.is("type", "lookup"))
      value = weather_.fault() ? value.set("status", "unknown") : backend_.look_up(call_id);
    // The work may be done and its answer lost.
    const bool lost = (effect.is("type", "cancel") || effect.is("type", "lookup")) && weather_.fault();
    return lost ? Json().set("error", "reset") : Json().set("value", value);
  }

  // A tool that was aborted may finish, say that it did nothing, or throw whether or not it did.
  Json run_page_tool(TrueCall& call, bool aborted) {
    const bool throws = aborted && dice_.one_in(3);
    call.running = false;
    call.barred = aborted && dice_.one_in(2);
    call.effects += call.barred ? 0 : 1;
    call.page_was_told = !throws;
    if (throws) return Json().set("error", "AbortError");
    return call.barred ? Json().set_bool("cancelled", true) : Json().set("value", "ok");
  }

  void end(EffectId id, bool broken) {
    close(id);
    dispatch(Json::typed("end").set_number("id", id).set_if_any("error", broken ? "reset" : ""));
  }

  void respond(EffectId id, int status, const char* type) {
    Json headers;
    headers.set("content-type", type).set("traceparent", "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01");
    dispatch(Json::typed("response").set_number("id", id).set_number("status", status).set("headers", headers));
  }

  void refuse(EffectId id, int status, const std::string& body) {
    respond(id, status, "application/json");
    if (log_ != nullptr) *log_ += body + "\n";
    take(engine_->feed(id, body, now_ - clock_set_back_));
    end(id, false);
  }

  void open(EffectId id, Pending& pending, const TrueRun& run) {
    const bool is_decision = pending.effect["body"]["approvalId"].present();
    const bool is_receipt = is_decision && !weather_.closes_at_question;
    const bool fails = weather_.fault();
    // A server may go back further than it was asked to.
    const std::size_t cursor = is_decision ? run.asked_at : parse_json(pending.effect.string("lastEventId")).count();
    pending.body = Body(weather_.fault() || dice_.one_in(2) ? dice_.below(cursor + 1) : cursor);
    static constexpr int proxy_failures[] = {500, 502, 503, 504, 520, 524};
    respond(id, fails ? dice_.pick(proxy_failures) : 200, is_receipt ? "application/json" : "text/event-stream");
    if (fails || is_receipt) end(id, false);
  }

  void stream(EffectId id, Pending& pending) {
    const auto found = ledger_.runs.find(pending.run_id);
    if (pending.unauthorized) return refuse(id, 401, {});
    if (!pending.delivered || found == ledger_.runs.end()) return end(id, true);
    if (weather_.fault()) return end(id, !pending.begun || dice_.one_in(2));
    const TrueRun& run = found->second;
    if (!run.refusal.empty() && pending.effect.is("type", "fetch")) return refuse(id, 409, run.refusal);
    if (!std::exchange(pending.begun, true)) return open(id, pending, run);
    pending.body.carry(run, dialect_, weather_, ledger_);
    if (pending.body.is_empty()) {
      if (run.over || (!run.asks.empty() && weather_.closes_at_question)) end(id, false);
      return;
    }
    const std::string run_id = pending.run_id;
    const std::string chunk = pending.body.take(dice_.one_in(3) ? 1 + dice_.below(150) : SIZE_MAX, arrived_[run_id]);
    if (log_ != nullptr) *log_ += spell("feed $1: $2\n", std::to_string(id), chunk);
    if (run_id == state_.run.id) heard_at_ = now_;
    take(engine_->feed(id, chunk, now_ - clock_set_back_));
    if (run_id == state_.run.id && pending_.contains(id)) check_gap(arrived_[run_id]);
  }

  void pass_time(Duration duration) {
    now_ += duration;
    if (now_ >= wake_at_) {
      wake_at_ = never;
      dispatch(Json::typed("tick"));
    }
    const bool is_silent = now_ - heard_at_ >= silence;
    if (state_.run.responding() && is_working(state_.run) && now_ - taken_over_at_ >= silence)
      rules_.expect(!is_silent || state_.connection != ConnectionStatus::live, "8. A silent connection shows as live");
    rules_.expect(is_silent || state_.connection != ConnectionStatus::stale, "8. A live connection shows as stale");
  }

  void set_clock_back() {
    dispatch(Json::typed("online"));
    clock_set_back_ += hour;
    dispatch(Json::typed("online"));
  }

  // The page's store.

  void save() {
    if (std::string entry = engine_->save(false); !entry.empty()) entries_.push_back(std::move(entry));
  }

  // The page may be closed between the effect's start and the next save.
  void release(EffectId id, Pending& pending) {
    save();
    pending.held = false;
    carry_out(pending);
    if (weather_.fault()) return reload(false);
    dispatch(Json::typed("released").set_number("id", id));
  }

  void reload(bool saved) {
    if (saved) save();
    for (auto& [id, call] : ledger_.calls) {
      const Part* const card = state_.tree.find_shown_call(id);
      call.in_doubt = call.in_doubt || (card != nullptr && card->call->held_by != 0);
      if (!call.on_page() || !std::exchange(call.running, false)) continue;
      call.in_doubt = true;
      call.effects += dice_.one_in(2) ? 1 : 0;
    }
    for (auto& [id, run] : ledger_.runs) run.has_unknown = false;  // Diagnostics are not stored.
    pending_.clear();
    wake_at_ = never;
    heard_at_ = now_;
    const Json question = describe_run(state_)["confirmation"];
    engine_.emplace(options());
    view_ = {};
    rules_.forget_screen();
    for (const std::string& entry : entries_)
      engine_->dispatch(Json::typed("load").set("entry", entry).dump(), now_ - clock_set_back_);
    rules_.expect(engine_->fault().empty(), "16. A stored thread does not open", engine_->fault());
    rules_.expect(describe_run(state_)["confirmation"] == question,
                  "6. Another tab has another question than this one");
    dispatch(Json::typed("lead"));
  }

  // The rules about what one input must bring about.

  void act(const Json& action) {
    const Run& run = state_.run;
    const bool is_sent = std::ranges::none_of(pending_, [](const auto& entry) { return entry.second.held; });
    const bool stops =
        action.is("type", "stop") && run.responding() && state_.connection == ConnectionStatus::live && is_sent;
    const bool goes_back = action.is("type", "regenerate") || action.is("type", "edit");
    const Message* const from =
        action["messageId"].present() ? state_.tree.find_message(action.string("messageId")) : &state_.tree.leaf();
    const bool must_ask = goes_back && rules_.passes_an_effect(from);
    const std::size_t messages = state_.tree.messages().size();
    const bool waives = action.is("type", "confirm") && state_.confirmation && state_.confirmation->unsettled;
    for (auto& [id, earlier] : ledger_.runs) earlier.waived = earlier.waived || waives;
    const Json effects = dispatch(action);
    const auto reaches = [&](const Json& effect) { return effect.is("type", can_cancel_ ? "cancel" : "abort"); };
    rules_.expect(!stops || std::ranges::any_of(effects, reaches), "4. Stop does not reach the backend");
    rules_.expect(!must_ask || state_.tree.messages().size() == messages, "6. An effect is passed without asking");
  }

  void check_reply(const Json& effect, const Json& value) {
    for (const Json& operation : value["operations"]) {
      const std::string_view id = operation.string("toolCallId");
      rules_.expect(state_.tree.find_shown_call(id) != nullptr, "4. An operation has no card", id);
    }
    if (!effect.is("type", "lookup") || !value.is("status", "running")) return;
    const std::string id = effect["toolCallId"].text();
    const bool is_first = ledger_.calls[id].lookups++ == 0;
    if (is_first && state_.tree.find_shown_call(id)->call->status == ToolStatus::cancelling)
      rules_.expect(wake_at_ <= now_ + 1000, "3. A running call is not asked for again within a second", id);
  }

  void check_gap(const std::set<std::size_t>& arrived) {
    if (!state_.run.responding()) return;
    const bool has_gap = dialect_.is_native && !arrived.empty() && *arrived.rbegin() != arrived.size();
    rules_.expect(has_gap == (state_.connection == ConnectionStatus::gap),
                  has_gap ? "8. A gap does not show" : "8. A gap shows where there is none");
  }

  void check_view() {
    for (const Json& operation : parse_json(engine_->pull(view_))) {
      if (operation.at(0).string() == "field" && operation.at(2).string() == "run") shown_run_ = operation.at(3);
    }
    rules_.expect(shown_run_ == describe_run(state_), "The view misses a change of the run");
  }

  // Once the faults stop, everything comes to rest, and a new message is answered.

  void heal() {
    weather_.faulty = false;
    settle();
    dispatch(Json::typed("online"));
    settle();
    const std::string earlier_run = state_.run.id;
    dispatch(Json::typed("send").set("text", "Bye").set("whenWorking", "interrupt"));
    settle();
    rules_.expect(state_.run.id != earlier_run, "A new message is not sent");
    if (state_.run.status == RunStatus::error)
      rules_.expect(is_backends_doing(state_.run.error), "A run fails with no fault", state_.run.error.string("code"));
    for (const Part* part : state_.open_calls) {
      if (part->call->status != ToolStatus::cancelling) continue;
      const bool can_ask = state_.config.can_look_up && !part->call->on_page();
      rules_.expect(part->call->outcome_unknown() && !can_ask, "3. A call is left cancelling", part->id);
    }
    for (const auto& message : state_.tree.messages())
      rules_.expect(!message->feedback.is("status", "sending"), "9. Feedback is neither confirmed nor rolled back");
    check_view();
  }

  static bool is_backends_doing(const Json& error) {
    return error.is("message", "Oops") || error.is("code", "cut_short") || error.is("code", "empty_answer");
  }

  // Time passes only when nothing else can happen.
  void settle() {
    for (int round = 0; round < 2000 && rules_.broken().empty(); ++round) {
      const std::size_t inputs = inputs_;
      const bool worked = backend_.work();
      for (const EffectId id : pending_ids()) serve(id);
      if (worked || inputs_ > inputs) continue;
      if (wake_at_ == never) {
        // With no way to resume, a native stream that lost an event stays `gap` or `stale` while its run asks.
        const bool waits = !weather_.resumable && state_.run.responding() &&
                           state_.connection != ConnectionStatus::live && !ledger_.runs.at(state_.run.id).asks.empty();
        return rules_.expect((waits || !is_working(state_.run)) && state_.run.stop != StopStatus::requested,
                             "The run never ends");
      }
      pass_time(wake_at_ - now_);
    }
    rules_.expect(false, "Work never ends");
  }

  std::vector<EffectId> pending_ids() const {
    std::vector<EffectId> ids;
    ids.reserve(pending_.size());
    for (const auto& [id, pending] : pending_) ids.push_back(id);
    return ids;
  }

  Dice dice_;
  const Dialect& dialect_;
  Weather weather_{dice_};
  bool can_cancel_ = !dice_.one_in(4);
  bool can_look_up_ = !dice_.one_in(4);
  bool is_stored_ = dice_.one_in(3);
  int page_loads_ = 0;
  std::string* log_;
  std::optional<Engine> engine_;  // A reload makes a new one in the same place, so `state_` stays good.
  const State& state_ = engine_->state();
  std::vector<std::string> entries_;
  std::map<std::string, Key> answers_;  // By the id of the run that was asked for each.
  Ledger ledger_;
  Backend backend_{dialect_, dice_, ledger_};
  Rules rules_{state_, ledger_};
  View view_;
  Json shown_run_;
  std::map<EffectId, Pending> pending_;
  std::map<std::string, std::set<std::size_t>> arrived_;  // The numbers of each run's events that reached the page.
  std::size_t inputs_ = 0;
  Instant now_ = 1000 * hour;
  Duration clock_set_back_ = 0;
  Instant wake_at_ = never;
  Instant heard_at_ = 0;
  Instant taken_over_at_ = -silence;
};

}  // namespace runglass::simulation
