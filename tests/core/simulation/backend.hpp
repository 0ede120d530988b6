#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "simulation/claims.hpp"
#include "simulation/graph.hpp"
#include "simulation/model.hpp"
#include "simulation/scene.hpp"
#include "support/speaker.hpp"

namespace runglass::simulation {

// A server that works a step at a time, well ahead of what the page has seen, and keeps the ledger.
class Backend {
 public:
  explicit Backend(Scene& scene) : scene_(scene), ledger_(scene.ledger) {}

  const Graph& graph() const { return graph_; }

  void begin(const std::string& run_id, const Json& request, const Claims& claims) {
    if (ledger_.runs[run_id].over || (!scene_.is_graph && refuses(run_id, claims))) return;
    Model model = model_for(run_id);
    model.say("start", {"m-" + run_id, run_id});
    if (scene_.is_graph) {
      give_way_to(run_id);
      graph_.take(request);
      model.say("step");
      if (Graph::goes_on(request)) return go_on_from_checkpoint(run_id, model);
    }
    for (const Claim& claim : claims) {
      if (!claim.is_approval()) continue;
      ledger_.calls[claim.call_id].run_id = run_id;
      model.plan_result(claim.call_id);
    }
    model.plan_answer();
  }

  void decide(const std::string& run_id, const std::string& call_id, const std::string& decision) {
    TrueRun& run = ledger_.runs[run_id];
    if (run.over || run.asks != call_id) return;
    run.asks.clear();
    Model model = model_for(run_id);
    model.say("resolved", {call_id, decision});
    if (decision == "approved") model.plan_result(call_id);
    model.plan_answer();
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
  void kill() {
    for (auto& [id, plan] : plans_) {
      TrueRun& run = ledger_.runs[id];
      if (run.over) continue;
      plan.steps.clear();
      if (scene_.keeps_runs) write(id, step(Step::Kind::fail, "fail", {"Oops"}));
      run.over = true;
    }
  }

  // False if there was nothing to do.
  bool work() {
    bool worked = false;
    for (auto& [id, call] : ledger_.calls) {
      if (!call.running || call.on_page()) continue;
      worked = true;
      if (scene_.dice.one_in(2)) return true;
      call.running = false;
      // A tool may ignore a stop.
      call.barred = ledger_.runs[call.run_id].over && scene_.dice.one_in(2);
      if (!call.barred) ++call.effects;
    }
    for (auto& [id, plan] : plans_) {
      if (plan.steps.empty()) continue;
      worked = true;
      const Step next = std::move(plan.steps.front());
      plan.steps.pop_front();
      take_step(id, next);
    }
    return worked;
  }

  Json cancel(const std::string& run_id) {
    Json reply;
    reply.set_bool("stopped", stop(run_id)).set("operations", Json::array());
    for (const auto& [id, call] : ledger_.calls) {
      if (call.run_id == run_id && call.may_have_run() && !call.on_page())
        reply.ensure("operations", Json::Kind::array).push(look_up(id));
    }
    return reply;
  }

  bool stop(const std::string& run_id) {
    TrueRun& run = ledger_.runs[run_id];
    if (run.over) return false;
    plan_of(run_id).steps.clear();
    if (scene_.can_say("cancelled")) write(run_id, step(Step::Kind::say, "cancelled"));
    return run.over = run.stopped = true;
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
  struct Plan {
    test::Speaker speaker;
    std::deque<Step> steps{};
  };

  Plan& plan_of(const std::string& run_id) {
    if (!plans_.contains(run_id)) plans_.emplace(run_id, Plan{test::Speaker(scene_.protocol)});
    return plans_.at(run_id);
  }

  Model model_for(const std::string& run_id) { return {scene_, run_id, plan_of(run_id).steps}; }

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

  // A graph has one run at a time.
  void give_way_to(const std::string& run_id) {
    for (const auto& [id, plan] : plans_) {
      if (id != run_id) stop(id);
    }
  }

  // The graph takes its last step again, and does not know whether that step's tool has run before.
  void go_on_from_checkpoint(const std::string& run_id, Model& model) {
    if (const std::string id = graph_.open_call(); !id.empty()) {
      TrueCall& call = ledger_.calls[id];
      if (call.on_page() || call.name == "question") return model.plan_finish();
      if (call.needs_approval) return model.plan_question(id);
      call.run_id = run_id;
      call.barred = false;
      model.plan_result(id);
    } else if (graph_.messages().back().is("type", "ai")) {
      return model.plan_finish();
    }
    model.plan_answer();
  }

  void take_step(const std::string& run_id, const Step& step) {
    using Kind = Step::Kind;
    TrueRun& run = ledger_.runs[run_id];
    const std::string call_id = step.arguments.at(0).text();
    if (step.kind == Kind::run_call) {
      TrueCall& call = ledger_.calls[call_id];
      if (call.may_have_run()) return;
      call.running = !call.barred;
      if (call.barred) stop(run_id);
      return;
    }
    const bool asks = step.kind == Kind::ask;
    write(run_id, step, asks || step.kind == Kind::give_outcome ? call_id : "");
    // Each later event of a graph, in any run, repeats the result.
    if (step.kind == Kind::give_outcome && scene_.is_graph) ledger_.calls[call_id].page_was_told = true;
    if (asks) ledger_.calls[call_id].asked = true;
    run.finished = step.kind == Kind::finish || (asks && !scene_.is_native);
    run.over = run.finished || step.kind == Kind::fail;
    if (!asks || run.over) return;
    run.asks = call_id;
    run.asked_at = run.events.size();
  }

  void write(const std::string& run_id, const Step& step, const std::string& evidence_for = {}) {
    test::Speaker& speaker = scene_.is_graph ? graph_.speaker() : plan_of(run_id).speaker;
    TrueRun& run = ledger_.runs[run_id];
    Json events = speaker.say(step.word, step.arguments);
    for (std::size_t index = 0; index < events.size(); ++index) {
      Json& event = events.edit(index);
      graph_.note_event(event);
      if (scene_.omits_end && event.is("event", "end")) continue;
      if (scene_.is_native) event.set_number("sequence", static_cast<double>(run.events.size() + 1));
      run.events.push_back({speaker.frame(event), evidence_for});
    }
  }

  Scene& scene_;
  Ledger& ledger_;
  std::map<std::string, Plan> plans_;  // By the run's id.
  Graph graph_;
};

}  // namespace runglass::simulation
