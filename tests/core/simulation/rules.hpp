#pragma once

#include <string>

#include "simulation/backend.hpp"
#include "thread/actions.hpp"
#include "thread/state.hpp"

// What must hold at every moment. Each check gives the broken rule, or nothing.
namespace runglass::simulation {

inline std::string check_call(const State& state, const Backend& backend, const Part& part) {
  const ToolCall& call = *part.call;
  const Truth& truth = backend.ledger.at(part.id);
  const bool live = part.message == state.run.answer && is_active(state.run.status);
  if (!live && call.status < ToolStatus::cancelling) return "a call of an ended run is still open";
  if (call.shown_id != part.id) return "a call has two cards";
  if (truth.effects > 1) return "a call ran twice";
  if (truth.approvals > 1) return "an approval was posted twice";
  if (call.status == ToolStatus::completed && truth.effects == 0 && call.name != "question")
    return "a card claims an effect";
  const bool denies_effect = call.status == ToolStatus::cancelled || call.status == ToolStatus::rejected;
  if (denies_effect && call.risk != Risk::read && (truth.running || truth.effects > 0))
    return "a card denies an effect";
  const bool may_repeat = is_allowed(state, ActionType::retry) || is_allowed(state, ActionType::regenerate);
  if (call.status == ToolStatus::cancelling && may_repeat) return "work may be repeated while an outcome is unknown";
  return {};
}

inline std::string check_text(const Backend& backend, const Part& part) {
  const std::string& written = backend.texts.at(part.id);
  if (!written.starts_with(part.text)) return "text shows that was not written";
  if (!part.open && !part.cut_off && part.text != written) return "text that is not whole shows as done";
  return {};
}

inline std::string check_state(const State& state, const Backend& backend) {
  if (state.run.status == RunStatus::done && !backend.runs.at(state.run.id).finished)
    return "a run that did not finish is done";
  if (state.run.stop == StopStatus::confirmed) {
    const auto run = backend.runs.find(state.run.id);
    if (run != backend.runs.end() && !run->second.over) return "a stop is confirmed while the run goes on";
  }
  if (!is_allowed(state, ActionType::send)) return "a message cannot be sent";
  for (const auto& message : state.tree.messages()) {
    if (message->role != Role::assistant) continue;
    for (const Part* part : message->parts) {
      const std::string broken = part->call ? check_call(state, backend, *part) : check_text(backend, *part);
      if (!broken.empty()) return broken + ": " + part->id;
    }
  }
  return {};
}

inline std::string check_claim(const Truth& truth, const std::string& outcome) {
  const bool may_have_run = truth.running || truth.effects > 0;
  if (outcome == "ok")
    return truth.effects > 0 || truth.name == "question" ? "" : "the model hears of a result that never was";
  if (outcome == "approved" || outcome.find("outcome unknown") != std::string::npos) return {};
  if (outcome.ends_with("completed.")) return truth.effects > 0 ? "" : "the model hears that a call completed";
  if (outcome != "The user declined this call." && !outcome.ends_with("never ran."))
    return "a call has no outcome, or two";
  return may_have_run ? "the model hears that a call that ran did not" : "";
}

inline std::string check_request(const Json& body, const Backend& backend) {
  for (const Json& message : body["messages"]) {
    if (message["parts"].size() + message["toolCalls"].size() + message.string("content").size() == 0)
      return "an empty message is sent";
  }
  for (const Claim& claim : claims_in(body)) {
    const std::string broken = check_claim(backend.ledger.at(claim.call_id), claim.outcome);
    if (!broken.empty()) return broken + ": " + claim.call_id + " " + claim.outcome;
  }
  return {};
}

}  // namespace runglass::simulation
