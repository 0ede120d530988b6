#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "simulation/claims.hpp"
#include "simulation/dialect.hpp"
#include "simulation/dice.hpp"
#include "simulation/ledger.hpp"

namespace runglass::simulation {

// A model agent that works a step at a time, well ahead of what the page has seen, and keeps the ledger.
class Backend {
 public:
  Backend(const Dialect& dialect, Dice& dice, Ledger& ledger) : dialect_(dialect), dice_(dice), ledger_(ledger) {}

  void begin(const std::string& run_id, const Claims& claims) {
    if (ledger_.runs[run_id].over || refuses(run_id, claims)) return;
    plan(run_id, dialect_.start, run_id);
    for (const Claim& claim : claims) {
      if (claim.outcomes.back() != "approved") continue;
      ledger_.calls[claim.call_id].run_id = run_id;
      plan_result(run_id, claim.call_id);
    }
    plan_answer(run_id);
  }

  void decide(const std::string& run_id, const std::string& call_id, const std::string& decision) {
    TrueRun& run = ledger_.runs[run_id];
    if (run.over || run.asks != call_id) return;
    run.asks.clear();
    plan(run_id, R"({"type":"approval_resolved","approvalId":"$1","decision":"$2"})", call_id, decision);
    if (decision == "approved") plan_result(run_id, call_id);
    plan_answer(run_id);
  }

  // Another device approves a call that still waits, if there is one.
  void approve_elsewhere() {
    for (auto& [id, call] : ledger_.calls) {
      if (!call.asked || call.barred || call.may_have_run() || call.approvals > 0) continue;
      call.approved_elsewhere = call.running = true;
      call.run_id = "elsewhere";
      return;
    }
  }

  // The server dies with whatever it had yet to say. One that keeps its runs reports the loss to whoever resumes.
  void kill(bool keeps_runs) {
    for (auto& [id, steps] : plans_) {
      TrueRun& run = ledger_.runs[id];
      if (run.over) continue;
      steps.clear();
      if (keeps_runs) emit(run, {dialect_.error});
      run.over = true;
    }
  }

  // False if there was nothing to do.
  bool work() {
    bool worked = false;
    for (auto& [id, call] : ledger_.calls) {
      if (!call.running || call.on_page()) continue;
      worked = true;
      if (dice_.one_in(2)) return true;
      call.running = false;
      // A tool may ignore a stop.
      call.barred = ledger_.runs[call.run_id].over && dice_.one_in(2);
      if (!call.barred) ++call.effects;
    }
    for (auto& [id, steps] : plans_) {
      if (steps.empty()) continue;
      worked = true;
      take_step(id, steps);
    }
    return worked;
  }

  Json cancel(const std::string& run_id) {
    Json reply;
    reply.set_bool("stopped", stop(run_id));
    for (const auto& [id, call] : ledger_.calls) {
      if (call.run_id == run_id && call.may_have_run() && !call.on_page())
        reply.ensure("operations", Json::Kind::array).push(look_up(id));
    }
    return reply;
  }

  bool stop(const std::string& run_id) {
    TrueRun& run = ledger_.runs[run_id];
    if (run.over) return false;
    plans_[run_id].clear();
    if (*dialect_.cancelled != 0) emit(run, {dialect_.cancelled});
    return run.over = true;
  }

  Json look_up(const std::string& id) {
    TrueCall& call = ledger_.calls[id];
    call.barred = call.barred || !call.may_have_run();
    call.page_was_told = call.page_was_told || !call.running;
    const char* status = call.running ? "running" : call.barred ? "cancelled" : "completed";
    Json operation;
    operation.set("toolCallId", id).set("name", call.name).set("status", status);
    return call.effects > 0 ? operation.set("output", call.output) : operation;
  }

 private:
  struct Step {
    enum class Kind : std::uint8_t { say, run_call, ask, finish, fail } kind;
    TrueEvent event;
  };

  // As the server kit does, it bars each call that a request denies, and refuses the request if one has run.
  bool refuses(const std::string& run_id, const Claims& claims) {
    Json operations;
    for (const Claim& claim : claims) {
      TrueCall& call = ledger_.calls[claim.call_id];
      if (!call.asked || !claim.is_denial()) continue;
      const Json operation = look_up(claim.call_id);
      if (call.may_have_run()) operations.push(operation);
    }
    if (!operations.present()) return false;
    TrueRun& run = ledger_.runs[run_id];
    run.refusal = Json().set("error", Json().set("code", "stale_history")).set("operations", operations).dump();
    return run.over = true;
  }

  void emit(TrueRun& run, TrueEvent event) const {
    if (dialect_.is_native) event.data.insert(1, spell(R"("sequence":$1,)", std::to_string(run.events.size() + 1)));
    run.events.push_back(std::move(event));
  }

  void take_step(const std::string& run_id, std::deque<Step>& steps) {
    TrueRun& run = ledger_.runs[run_id];
    const auto [kind, event] = std::move(steps.front());
    steps.pop_front();
    if (kind == Step::Kind::run_call) {
      TrueCall& call = ledger_.calls[event.evidence_for];
      if (call.may_have_run()) return;
      call.running = !call.barred;
      if (call.barred) stop(run_id);
      return;
    }
    emit(run, event);
    if (event.is_question) ledger_.calls[event.evidence_for].asked = true;
    run.finished = kind == Step::Kind::finish;
    run.over = run.finished || kind == Step::Kind::fail;
    if (kind != Step::Kind::ask) return;
    run.asks = event.evidence_for;
    run.asked_at = run.events.size();
  }

  Step& plan(const std::string& run_id, const char* pattern, std::string_view id = {}, std::string_view text = {}) {
    std::deque<Step>& steps = plans_[run_id];
    const std::string events = spell(pattern, id, text, std::to_string(items_));
    for (std::size_t start = 0, end = 0; start < events.size(); start = end + 1) {
      end = std::min(events.find('\n', start), events.size());
      steps.push_back({Step::Kind::say, {events.substr(start, end - start)}});
    }
    return steps.back();
  }

  void plan_answer(const std::string& run_id) {
    TrueRun& run = ledger_.runs[run_id];
    if (dialect_.thought != nullptr && dice_.one_in(4)) {
      const std::string id = "r" + std::to_string(++items_);
      plan(run_id, dialect_.thought, id, ledger_.texts[id] = id + ":");
    }
    // Some protocols would join two texts in a row, so calls come between them.
    for (std::uint32_t left = dialect_.server_call == nullptr ? 1 : dice_.below(3); left > 0; --left) {
      if (!dice_.one_in(3)) plan_text(run_id);
      if (dice_.one_in(6)) {
        const bool unknown = dice_.one_in(2);
        (unknown ? run.has_unknown : run.has_malformed) = true;
        plan(run_id, unknown ? dialect_.unknown : dialect_.malformed);
      }
      if (dialect_.server_call == nullptr || (left == 1 && dice_.one_in(2))) continue;
      plan_server_call(run_id);
    }
    plan_ending(run_id);
  }

  void plan_text(const std::string& run_id) {
    const std::string id = "t" + std::to_string(++items_);
    ledger_.runs[run_id].contents.push_back(id);
    std::string& text = ledger_.texts[id];
    plan(run_id, dialect_.text_start, id);
    for (std::uint32_t left = 1 + dice_.below(4); left > 0; --left) {
      const std::string word = text.empty() ? id + ":" : dice_.one_in(3) ? " é😀" : dice_.one_in(2) ? " the" : " a";
      text += word;
      plan(run_id, dialect_.text_delta, id, word);
    }
    plan(run_id, dialect_.text_end, id, text);
  }

  std::string plan_call(const std::string& run_id, const char* start, const char* name) {
    std::string id = "c" + std::to_string(++items_);
    ledger_.calls[id] = {name, run_id};
    ledger_.runs[run_id].contents.push_back(id);
    plan(run_id, start, id, name);
    for (const char* piece : {R"({\"to\":\"a)", R"(ll\"})"}) plan(run_id, dialect_.call_delta, id, piece);
    plan(run_id, dialect_.call_end, id, name);
    return id;
  }

  // A tool may run before the events that announce it have left the server.
  void plan_server_call(const std::string& run_id) {
    std::deque<Step>& steps = plans_[run_id];
    const auto announcement = static_cast<std::ptrdiff_t>(steps.size());
    const std::string id = plan_call(run_id, dialect_.server_call, dice_.one_in(3) ? "search" : "email");
    if (dice_.one_in(2)) steps.insert(steps.begin() + announcement, {Step::Kind::run_call, {{}, id}});
    // A result may read like one of the sentences that the page writes for the model.
    if (dice_.one_in(4)) ledger_.calls[id].output = "The user declined this call.";
    plan_result(run_id, id);
  }

  void plan_result(const std::string& run_id, const std::string& id) {
    ++items_;
    plans_[run_id].push_back({Step::Kind::run_call, {{}, id}});
    plan(run_id, dialect_.result, id, ledger_.calls[id].output).event.evidence_for = id;
  }

  void plan_ending(const std::string& run_id) {
    static constexpr const char* page_tools[] = {"page_save", "page_save", "page_delete", "question"};
    const std::uint32_t ending = dice_.below(8);
    if (ending == 0) return void(plan(run_id, dialect_.error).kind = Step::Kind::fail);
    if (ending <= 2 && dialect_.approval != nullptr) {
      const std::string id = plan_call(run_id, dialect_.server_call, "email");
      Step& question = plan(run_id, dialect_.approval, id);
      question.event.evidence_for = id;
      question.event.is_question = true;
      if (dialect_.is_native) return void(question.kind = Step::Kind::ask);
      if (dialect_.approval_finishes) return void(question.kind = Step::Kind::finish);
    } else if (ending <= 4 && dialect_.page_call != nullptr) {
      const bool abandons = dialect_.cut_short != nullptr && dice_.one_in(4);
      do ledger_.calls[plan_call(run_id, dialect_.page_call, dice_.pick(page_tools))].abandoned = abandons;
      while (dice_.one_in(4));
      if (abandons) return void(plan(run_id, dialect_.cut_short).kind = Step::Kind::fail);
    }
    plan(run_id, dialect_.finish).kind = Step::Kind::finish;
  }

  const Dialect& dialect_;
  Dice& dice_;
  Ledger& ledger_;
  std::map<std::string, std::deque<Step>> plans_;
  std::uint32_t items_ = 0;
};

}  // namespace runglass::simulation
