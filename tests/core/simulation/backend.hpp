#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "simulation/dialect.hpp"
#include "simulation/dice.hpp"

namespace runglass::simulation {

// What truly became of a call.
struct Truth {
  std::string name;
  std::string run_id;
  bool running = false;
  int effects = 0;
  int approvals = 0;
  bool barred = false;
};

// A model agent that works a step at a time, well ahead of what the page has seen, and keeps a ledger.
class Backend {
 public:
  struct Run {
    std::vector<std::string> events;
    bool over = false;
    bool finished = false;
    std::deque<std::string> planned;  // Events, and `!ID` where a call runs.
  };

  Backend(const Dialect& dialect, Dice& dice) : dialect_(dialect), dice_(dice) {}

  std::map<std::string, Run> runs;
  std::map<std::string, Truth> ledger;
  std::map<std::string, std::string> texts;

  void begin(const std::string& run_id, const std::vector<Claim>& claims) {
    Run& run = runs[run_id];
    if (run.over) return;
    run.planned.push_back(spell(dialect_.start, run_id));
    for (const Claim& claim : claims) {
      if (claim.outcome != "approved") continue;
      ledger[claim.call_id].run_id = run_id;
      plan_result(run, claim.call_id);
    }
    for (std::uint32_t left = dice_.below(4); left > 0; --left) {
      if (dice_.one_in(2)) {
        plan_text(run);
      } else {
        plan_result(run, plan_call(run, run_id, dice_.one_in(3) ? "search" : "email"));
      }
    }
    plan_ending(run, run_id);
  }

  // False if there was nothing to do.
  bool work() {
    bool worked = false;
    for (auto& [id, truth] : ledger) {
      if (!truth.running) continue;
      worked = true;
      if (dice_.one_in(2)) return true;
      truth.running = false;
      // A tool may ignore a stop.
      truth.barred = runs[truth.run_id].over && dice_.one_in(2);
      if (!truth.barred) ++truth.effects;
    }
    for (auto& [id, run] : runs) {
      if (run.over) continue;
      worked = true;
      take_step(run);
    }
    return worked;
  }

  Json cancel(const std::string& run_id) {
    Json reply;
    reply.set_bool("stopped", stop(run_id));
    for (const auto& [id, truth] : ledger) {
      if (truth.run_id == run_id && (truth.running || truth.effects > 0))
        reply.ensure("operations", Json::Kind::array).push(look_up(id));
    }
    return reply;
  }

  bool stop(const std::string& run_id) {
    Run& run = runs[run_id];
    if (run.over) return false;
    run.events.emplace_back(dialect_.cancelled);
    return run.over = true;
  }

  Json look_up(const std::string& id) {
    Truth& truth = ledger[id];
    if (!truth.running && truth.effects == 0) truth.barred = true;
    Json operation;
    operation.set("toolCallId", id)
        .set("name", truth.name)
        .set("status", truth.running  ? "running"
                       : truth.barred ? "cancelled"
                                      : "completed");
    return truth.effects > 0 ? operation.set("output", "ok") : operation;
  }

 private:
  void take_step(Run& run) {
    const std::string step = std::move(run.planned.front());
    run.planned.pop_front();
    if (step.starts_with('!')) {
      Truth& truth = ledger[step.substr(1)];
      truth.running = !truth.barred;
      if (truth.barred) run.planned = {dialect_.cancelled};
      return;
    }
    run.events.push_back(step);
    run.over = run.planned.empty();
    run.finished = run.over && step != dialect_.error && step != dialect_.cancelled;
  }

  void plan_text(Run& run) {
    const std::string id = "t" + std::to_string(texts.size());
    run.planned.push_back(spell(dialect_.text_start, id));
    for (std::uint32_t left = 1 + dice_.below(3); left > 0; --left) {
      const char* word = dice_.one_in(3) ? "é😀 " : "the ";
      texts[id] += word;
      run.planned.push_back(spell(dialect_.text_delta, id, word));
    }
    run.planned.push_back(spell(dialect_.text_end, id));
  }

  std::string plan_call(Run& run, const std::string& run_id, const char* name) {
    std::string id = "c" + std::to_string(ledger.size());
    ledger[id] = {name, run_id};
    run.planned.push_back(spell(dialect_.call_start, id, name));
    for (const char* piece : {R"({\"to\":\"a)", R"(ll\"})"})
      run.planned.push_back(spell(dialect_.call_delta, id, piece));
    run.planned.push_back(spell(dialect_.call_end, id, name));
    return id;
  }

  void plan_result(Run& run, const std::string& id) const {
    run.planned.push_back("!" + id);
    run.planned.push_back(spell(dialect_.result, id));
  }

  void plan_ending(Run& run, const std::string& run_id) {
    const std::uint32_t ending = dice_.below(8);
    if (ending == 0) return run.planned.push_back(dialect_.error);
    if (ending <= 2) {
      run.planned.push_back(spell(dialect_.approval, plan_call(run, run_id, "email")));
      if (dialect_.approval_finishes) return;
    }
    if (ending == 3) plan_call(run, run_id, dice_.one_in(2) ? "page_save" : "page_delete");
    if (ending == 4) plan_call(run, run_id, "question");
    run.planned.emplace_back(dialect_.finish);
  }

  const Dialect& dialect_;
  Dice& dice_;
};

}  // namespace runglass::simulation
