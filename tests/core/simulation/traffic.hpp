#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "simulation/backend.hpp"
#include "simulation/body.hpp"
#include "simulation/page.hpp"
#include "simulation/replies.hpp"
#include "simulation/request_rules.hpp"

namespace runglass::simulation {

// Takes the page's effects to the backend, and brings their answers back late, in any order, or not at all.
class Traffic {
 public:
  Traffic(Scene& scene, Page& page, Backend& backend) : scene_(scene), page_(page), backend_(backend) {}

  void take(const Json& effect) { effect.is("type", "abort") ? abort(effect["id"].count()) : begin(effect); }

  void serve_one() {
    if (!pending_.empty()) serve(dice_.pick(pending_).first);
  }

  void serve_all() {
    std::vector<EffectId> ids;
    ids.reserve(pending_.size());
    for (const auto& [id, pending] : pending_) ids.push_back(id);
    for (const EffectId id : ids) serve(id);
  }

  bool waits_for_store() const {
    return std::ranges::any_of(pending_, [](const auto& entry) { return entry.second.held; });
  }

  // Whether the page has had the head of the current run's response.
  bool has_response() const { return answered_.contains(state_.run.id); }

  // The page is closed with all that it had under way, and opened again from what it had saved.
  void reload() {
    for (auto& [id, call] : ledger_.calls) {
      const Part* const card = state_.tree.find_shown_call(id);
      call.in_doubt = call.in_doubt || (card != nullptr && card->call->held_by != 0);
      if (!call.on_page() || !std::exchange(call.running, false)) continue;
      call.in_doubt = true;
      call.effects += dice_.one_in(2) ? 1 : 0;
    }
    for (auto& [id, run] : ledger_.runs) run.has_unknown = false;  // Diagnostics are not stored.
    pending_.clear();
    thread_question_ = thread_questions_ = 0;
    thread_as_read_ = {};
    heard_at_ = page_.now();
    page_.reload();
  }

  void check_silence() {
    const bool is_silent = page_.now() - heard_at_ >= silence;
    if (state_.run.responding() && is_working(state_.run) && page_.now() - taken_over_at_ >= silence)
      rules_.expect(!is_silent || state_.connection != ConnectionStatus::live, "8. A silent connection shows as live");
    rules_.expect(is_silent || state_.connection != ConnectionStatus::stale, "8. A live connection shows as stale");
  }

 private:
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

  // On the way out.

  static bool is_post(const Json& effect) { return effect["body"].present(); }

  void begin(const Json& effect) {
    const bool posts = is_post(effect);
    std::string run_id = posts             ? state_.run.id
                         : scene_.is_graph ? run_in_path(effect.string("path"))
                                           : effect["runId"].text();
    Pending& pending = pending_[effect["id"].count()] = {effect, std::move(run_id)};
    if (posts || effect.is("type", "resume")) heard_at_ = page_.now();
    if (asks_for_thread(effect) && state_.run.due != RequestKind::none) note_thread_request(effect["id"].count());
    pending.held = effect["once"].is_true();
    if (posts && !effect["body"]["approvalId"].present()) note_request(effect["body"]);
    if (effect.is("type", "runTool"))
      rules_.expect(is_active(state_.run.status), "4. A page tool starts after the run has ended");
    if (effect.is("type", "lookup"))
      rules_.expect(!ledger_.calls[effect["toolCallId"].text()].on_page(), "3. The server is asked about a page tool");
    pending.held ? request_rules_.check_nothing_runs_yet(effect) : carry_out(pending);
  }

  void note_thread_request(EffectId id) {
    thread_question_ = id;
    thread_as_read_ = {};
    ++thread_questions_;
    // A graph's thread does not say which page, if any, was given a call.
    for (auto& [id, call] : ledger_.calls) call.in_doubt = call.in_doubt || state_.tree.find_shown_call(id) == nullptr;
  }

  Json history_in(const Json& request) const {
    return scene_.is_graph ? backend_.graph().history_after(request) : request;
  }

  void note_request(const Json& request) {
    if (const int asked = std::exchange(thread_questions_, 0); asked > 0 && !thread_as_read_.present()) {
      rules_.expect(asked >= 3, "5. A graph's thread is changed although it could not be read");
      rules_.excuse_the_rest();
    }
    request_rules_.check(request, history_in(request));
    for (auto& [id, run] : ledger_.runs) run.passed = true;
    answers_[state_.run.id] = state_.run.answer->key;
  }

  void carry_out(Pending& pending) {
    const Json& effect = pending.effect;
    if (effect["event"].is("type", "thumb")) ledger_.rated.erase(effect["event"]["message_id"].text());
    if (effect.is("type", "runTool")) {
      TrueCall& call = ledger_.calls[effect["toolCallId"].text()];
      rules_.expect(!call.may_have_run(), "6. A page tool starts twice");
      rules_.expect(!call.abandoned, "13. A call runs that the provider did not stand by");
      rules_.expect(effect["input"].is("to", "all"), "14. A call runs with other arguments than its card shows");
      call.running = true;
    }
    if (!is_post(effect)) return;
    pending.delivered = !scene_.fault();
    pending.unauthorized = !pending.delivered && dice_.one_in(2);
    post(pending.run_id, effect["body"], pending.delivered);
  }

  void post(const std::string& run_id, const Json& body, bool delivered) {
    if (body["approvalId"].present()) {
      const std::string call_id = call_asked_by(body["approvalId"]);
      if (body.is("decision", "approved")) ++ledger_.calls[call_id].approvals;
      if (delivered) backend_.decide(body["runId"].text(), call_id, body["decision"].text());
      return;
    }
    // A run that could not be cancelled has added to the thread while the request waited for the store.
    if (const Json read = std::exchange(thread_as_read_, {}); read.present() && read != backend_.graph().messages())
      rules_.excuse_the_rest();
    if (!rules_.apply()) return;
    const Claims claims(history_in(body));
    if (delivered) {
      backend_.begin(run_id, body, claims);
      ledger_.runs[run_id].answer = answers_[run_id];
      // A request that was refused has approved nothing.
      if (!ledger_.runs[run_id].refusal.empty()) return;
    }
    for (const Claim& claim : claims) ledger_.calls[claim.call_id].approvals += claim.is_approval() ? 1 : 0;
  }

  void abort(EffectId id) {
    const auto found = pending_.find(id);
    if (found == pending_.end()) return;
    Pending& pending = found->second;
    pending.aborted = true;
    if (pending.held) return void(pending_.erase(id));
    if (pending.effect.is("type", "runTool")) return;
    if (pending.effect.is("type", "fetch") && !scene_.keeps_runs && dice_.one_in(2)) backend_.stop(pending.run_id);
    close(id);
  }

  void close(EffectId id) {
    // A decision's request that is still out takes the place of the stream, and has its own time to answer.
    if (scene_.is_native && pending_.contains(id) && pending_.at(id).run_id == state_.run.id)
      taken_over_at_ = page_.now();
    pending_.erase(id);
  }

  // The page may be closed between the effect's start and the next save.
  void release(EffectId id, Pending& pending) {
    page_.save();
    pending.held = false;
    carry_out(pending);
    if (scene_.fault()) return reload();
    page_.dispatch(Json::typed("released").set_number("id", id));
  }

  // On the way back.

  void serve(EffectId id) {
    if (!pending_.contains(id)) return;
    Pending& pending = pending_.at(id);
    if (scene_.faulty && pending.stalled_until > page_.now()) return;
    if (scene_.fault()) return void(pending.stalled_until = page_.now() + dice_.below(dice_.one_in(2) ? 4000 : 60000));
    if (pending.held) return release(id, pending);
    if (pending.effect.is("type", "fetch") || pending.effect.is("type", "resume")) return stream(id, pending);
    const Pending done = std::move(pending_.extract(id).mapped());
    Json reply = answer(done);
    // A run whose ending is taken from the thread may have had events that never arrived.
    if (asks_for_thread(done.effect) && state_.run.responding() && ledger_.runs.contains(state_.run.id)) {
      TrueRun& run = ledger_.runs.at(state_.run.id);
      run.has_unknown = run.has_malformed = false;
    }
    if (id == thread_question_ && (reply["value"].present() || reply["status"].count() == 404))
      thread_as_read_ = backend_.graph().messages();
    page_.dispatch(reply.set("type", "reply").set("id", done.effect["id"]));
    check_reply(done.effect, reply["value"]);
    if (scene_.fault()) page_.dispatch(reply);
  }

  Json answer(const Pending& pending) {
    const Json& effect = pending.effect;
    if (effect.is("type", "runTool"))
      return run_page_tool(ledger_.calls[effect["toolCallId"].text()], pending.aborted, dice_);
    const bool is_for_graph = scene_.is_graph && effect.is("type", "call");
    return is_for_graph ? answer_as_graph(effect, scene_, backend_) : answer_as_app(effect, scene_, backend_);
  }

  void end(EffectId id, bool broken) {
    close(id);
    page_.dispatch(Json::typed("end").set_number("id", id).set_if_any("error", broken ? "reset" : ""));
  }

  void respond(EffectId id, int status, const char* type, Json headers = {}) {
    headers.set("content-type", type).set("traceparent", "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01");
    page_.dispatch(Json::typed("response").set_number("id", id).set_number("status", status).set("headers", headers));
  }

  void refuse(EffectId id, int status, const std::string& body) {
    respond(id, status, "application/json");
    page_.feed(id, body);
    end(id, false);
  }

  void open(EffectId id, Pending& pending, const TrueRun& run) {
    static constexpr int proxy_failures[] = {500, 502, 503, 504, 520, 524};
    if (scene_.fault()) return refuse(id, dice_.pick(proxy_failures), {});
    const bool is_decision = pending.effect["body"]["approvalId"].present();
    if (is_decision && !scene_.closes_at_question) {
      respond(id, 200, "application/json");
      return end(id, false);
    }
    // A server may go back further than it was asked to.
    const std::size_t cursor = is_decision ? run.asked_at : parse_json(pending.effect.string("lastEventId")).count();
    pending.body = Body(scene_.fault() || dice_.one_in(2) ? dice_.below(cursor + 1) : cursor);
    answered_.insert(pending.run_id);
    const std::string location = scene_.is_graph ? "/threads/t/runs/" + pending.run_id : "";
    respond(id, 200, "text/event-stream", Json().set_if_any("content-location", location));
  }

  void stream(EffectId id, Pending& pending) {
    const auto found = ledger_.runs.find(pending.run_id);
    if (pending.unauthorized) return refuse(id, 401, {});
    if (!pending.delivered || found == ledger_.runs.end()) return end(id, true);
    if (scene_.fault()) return end(id, !pending.begun || dice_.one_in(2));
    const TrueRun& run = found->second;
    if (!run.refusal.empty() && pending.effect.is("type", "fetch")) return refuse(id, 409, run.refusal);
    if (!std::exchange(pending.begun, true)) return open(id, pending, run);
    pending.body.carry(run, scene_);
    if (pending.body.is_empty()) {
      if (run.over || (!run.asks.empty() && scene_.closes_at_question)) end(id, false);
      return;
    }
    const std::string run_id = pending.run_id;
    const std::string chunk = pending.body.take(dice_.one_in(3) ? 1 + dice_.below(150) : SIZE_MAX, arrived_[run_id]);
    if (run_id == state_.run.id) heard_at_ = page_.now();
    page_.feed(id, chunk);
    if (run_id == state_.run.id && pending_.contains(id)) check_gap(arrived_[run_id]);
  }

  // The rules about what an answer must bring about.

  void check_reply(const Json& effect, const Json& value) {
    for (const Json& operation : value["operations"]) {
      const std::string_view id = operation.string("toolCallId");
      rules_.expect(state_.tree.find_shown_call(id) != nullptr, "4. An operation has no card", id);
    }
    if (!effect.is("type", "lookup") || !value.is("status", "running")) return;
    const std::string id = effect["toolCallId"].text();
    const bool is_first = ledger_.calls[id].lookups++ == 0;
    if (is_first && state_.tree.find_shown_call(id)->call->status == ToolStatus::cancelling)
      rules_.expect(page_.wake_at() <= page_.now() + 1000, "3. A running call is not asked for again within a second",
                    id);
  }

  void check_gap(const std::set<std::size_t>& arrived) {
    if (!state_.run.responding()) return;
    const bool has_gap = scene_.is_native && !arrived.empty() && *arrived.rbegin() != arrived.size();
    rules_.expect(has_gap == (state_.connection == ConnectionStatus::gap),
                  has_gap ? "8. A gap does not show" : "8. A gap shows where there is none");
  }

  Scene& scene_;
  Page& page_;
  Backend& backend_;
  Dice& dice_ = scene_.dice;
  Ledger& ledger_ = scene_.ledger;
  const State& state_ = page_.state();
  Rules& rules_ = page_.rules();
  RequestRules request_rules_{state_, scene_, rules_};
  std::map<EffectId, Pending> pending_;
  std::map<std::string, Key> answers_;                    // By the id of the run that was asked for each.
  std::set<std::string> answered_;                        // The runs whose response has begun.
  std::map<std::string, std::set<std::size_t>> arrived_;  // The numbers of each run's events that reached the page.
  EffectId thread_question_ = 0;                          // The latest request for a graph's thread.
  int thread_questions_ = 0;                              // How many there have been since a run was last asked for.
  Json thread_as_read_;
  Instant heard_at_ = 0;
  Instant taken_over_at_ = -silence;
};

}  // namespace runglass::simulation
