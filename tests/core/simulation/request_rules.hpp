#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "simulation/claims.hpp"
#include "simulation/extension.hpp"
#include "simulation/graph.hpp"
#include "simulation/rules.hpp"
#include "simulation/scene.hpp"

namespace runglass::simulation {

// Holds what the engine sends against the ledger, and against what its screen shows.
class RequestRules {
 public:
  RequestRules(const State& state, const Scene& scene, Rules& rules)
      : state_(state), scene_(scene), ledger_(scene.ledger), rules_(rules) {}

  // `history` is what the model gets of it: the request itself, or a graph's thread once that has taken the request.
  void check(const Json& request, Json history) {
    if (Graph::goes_on(request)) check_last_step(history);
    for (const Json& message : history["messages"]) {
      std::size_t size = message.string("content").size();
      for (const char* list : {"parts", "content", "toolCalls", "tool_calls"}) size += message[list].size();
      expect(size > 0, "5. An empty message is sent");
    }
    const Claims claims(history);
    for (const Claim& claim : claims) check_claim(claim);
    if (scene_.is_graph) check_prompts(history["messages"]);
    extension_.check(history);
    const std::string sent = history.dump();
    check_nothing_is_left_out(claims, sent);
    for (const auto& [id, call] : ledger_.calls) {
      const bool is_unseen = state_.tree.find_shown_call(id) == nullptr && !claims.names(id);
      if (call.name == "email" && call.may_have_run() && is_unseen && !call.approved_elsewhere)
        check_unseen_effect(ledger_.runs.at(call.run_id), sent);
    }
  }

  // Of an effect that waits for the thread to be saved.
  void check_nothing_runs_yet(const Json& effect) {
    for (const Part* part : state_.open_calls) {
      const TrueCall& call = ledger_.calls.at(part->id);
      const bool is_held = call.on_page() ? effect.string("toolCallId") == part->id : call.asked && call.approvals == 0;
      expect(!is_held || part->call->status != ToolStatus::running, "9. A call runs before anything is sent", part->id);
    }
  }

 private:
  void expect(bool holds, const char* otherwise, std::string_view id = {}) { rules_.expect(holds, otherwise, id); }

  // A graph that goes on from its checkpoint answers the call that it ends with, if need be by running it.
  void check_last_step(Json& history) {
    Json& messages = history.ensure("messages", Json::Kind::array);
    const std::string id = messages.back()["tool_calls"].at(0)["id"].text();
    if (id.empty()) return;
    const TrueCall& call = ledger_.calls.at(id);
    expect(call.name != "email" || !call.may_have_run(), "6. A graph is told to run a call again", id);
    messages.push(Json().set("tool_call_id", id).set("content", "approved"));
  }

  void check_prompts(const Json& thread) {
    std::vector<std::string_view> held;
    for (const Json& message : thread) {
      const std::string_view id = message.string("id");
      if (message.is("type", "human") && !id.ends_with("-continue")) held.push_back(id);
    }
    std::vector<std::string_view> shown;
    for (const Message* message : state_.tree.branch()) {
      if (message->role == Role::user && !message->id.ends_with("-continue")) shown.push_back(message->id);
    }
    expect(held == shown, "5. The graph's thread is not the branch that shows");
  }

  void check_nothing_is_left_out(const Claims& claims, const std::string& sent) {
    for (const Message* message : state_.tree.branch()) {
      for (const Part* part : message->parts) {
        if (part->call) {
          const bool is_news = sent.find(R"({\"toolCallId\":\")" + part->id + '\\') != std::string::npos;
          const bool left_out = !claims.names(part->id) && part->call->status != ToolStatus::cancelled && !is_news;
          expect(!left_out, "5. A call is left out of the request", part->id);
        } else if (message->role == Role::assistant && !part->text.empty()) {
          check_sent_text(*part, sent);
        }
      }
    }
  }

  // An earlier run had an effect which no card shows, and of which the model does not hear.
  void check_unseen_effect(const TrueRun& cut, const std::string& sent) {
    const bool is_new_message = state_.run.opened_by == RequestKind::message && cut.answer != state_.run.answer->key;
    const bool must_ask =
        scene_.has_cancel ? !cut.disowned : !cut.passed && (scene_.is_graph || shows_unapproved_effect(cut));
    expect(is_new_message || cut.waived || !must_ask, "10. Work that may be repeated goes out unasked");
    for (const Message* message : state_.tree.branch()) {
      if (message->key != cut.answer || (message->parent->children.size() > 1 && !has_text(*message))) continue;
      expect(sent.find("Work after the cut may have happened") != std::string::npos,
             "10. The model is not told that work may have happened");
    }
  }

  static bool has_text(const Message& message) {
    return std::ranges::any_of(message.parts,
                               [](const Part* part) { return part->kind == PartKind::text && is_shown(*part); });
  }

  // A call of the cut answer does not count if the user has checked it.
  bool shows_unapproved_effect(const TrueRun& cut) const {
    return std::ranges::any_of(ledger_.calls, [&](const auto& entry) {
      const Part* const card = state_.tree.find_shown_call(entry.first);
      const TrueCall& call = entry.second;
      if (card == nullptr || (card->call->resolved_by_user() && card->message->key == cut.answer)) return false;
      return card->call->status == ToolStatus::completed && call.name == "email" && !call.asked;
    });
  }

  void check_claim(const Claim& claim) {
    const TrueCall& truth = ledger_.calls.at(claim.call_id);
    const auto expect = [&](bool holds, const char* otherwise) { rules_.expect(holds, otherwise, claim.call_id); };
    expect(!claim.input.empty() && claim.outcomes.size() == 1, "5. A call and its one outcome do not pair up");
    if (claim.outcomes.empty()) return;
    const std::string& outcome = claim.outcomes.front();
    const bool whole = claim.input == R"({"to":"all"})";
    expect(whole || claim.input == "{}", "5. The model hears of arguments that it did not write");
    if (outcome == "approved" || outcome.find("outcome unknown") != std::string::npos) return;
    // The backend refuses such a request, so the model never hears it.
    if (truth.approved_elsewhere && claim.is_denial()) return;
    if (outcome == "ok" || (truth.output != "ok" && outcome.ends_with(truth.output)) ||
        outcome.find("call completed.") != std::string::npos) {
      expect(truth.effects > 0 || truth.name == "question", "5. The model hears of a result that never was");
      expect(truth.undone || outcome.find("undid it") == std::string::npos, "5. The model hears of a false undo");
      return;
    }
    expect(outcome == "The user declined this call." || outcome.ends_with("never ran."), "5. An outcome is unheard of");
    expect(!truth.may_have_run(), "5. The model hears that a call that ran did not");
    expect(whole, "5. A call that was not whole and never ran is sent");
  }

  void check_sent_text(const Part& part, const std::string& sent) {
    const auto has = [&](const std::string& text) { return sent.find(text) != std::string::npos; };
    if (part.kind == PartKind::reasoning) {
      const std::string signature = "signed " + std::string(id_of(part.text)) + ".";
      return expect(!has('"' + part.text) || has(signature), "5. Reasoning goes back unsigned", part.text);
    }
    expect(has(part.text), "5. A text is left out of the request", part.text);
    expect(has(std::string(ledger_.written(part.text))) || has(part.text + "\\n\\n[interrupted"),
           "5. Cut-off text is not marked", part.text);
  }

  const State& state_;
  const Scene& scene_;
  const Ledger& ledger_;
  Rules& rules_;
  Extension extension_{state_, scene_, rules_};
};

}  // namespace runglass::simulation
