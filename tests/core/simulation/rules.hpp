#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "simulation/claims.hpp"
#include "simulation/ledger.hpp"
#include "thread/actions.hpp"
#include "thread/state.hpp"

namespace runglass::simulation {

// Holds the engine's state, and what it sends, against the ledger and the rules in docs/testing.md.
class Rules {
 public:
  Rules(const State& state, const Ledger& ledger) : state_(state), ledger_(ledger) {}

  // The first rule that was broken.
  const std::string& broken() const { return broken_; }

  void expect(bool holds, const char* otherwise, std::string_view id = {}) {
    if (!holds && broken_.empty()) broken_ = std::string(otherwise) + (id.empty() ? "" : ": ") + std::string(id);
  }

  // After each input.
  void check_state() {
    check_run();
    std::size_t parts = 0;
    for (const auto& message : state_.tree.messages()) {
      if (message->role != Role::assistant) continue;
      const bool sent = message->feedback.is("status", "sent");
      expect(!sent || ledger_.rated.contains(message->server_id), "9. Feedback that was not stored shows as sent");
      for (const Part* part : message->parts) {
        Seen& before = seen_[part->key];
        if (part->call) check_call(*part, before);
        if (is_prose(part->kind)) check_text(*part, before);
        before = {part->text.size(), part->call ? part->call->status : ToolStatus::running};
        ++parts;
      }
    }
    expect(parts == seen_.size(), "7. A part that had arrived is gone");
    stopped_ = state_.run.status == RunStatus::interrupted ? state_.run.answer : nullptr;
  }

  // The page has been loaded anew from what it had stored.
  void forget_screen() {
    seen_.clear();
    stopped_ = nullptr;
  }

  // Of a request that begins or takes up a turn, with a run before it that had an effect which no card shows.
  void check_unseen_effect(const TrueRun& cut, const std::string& sent) {
    const bool is_new_message = state_.run.opened_by == RequestKind::message && cut.answer != state_.run.answer->key;
    const bool must_ask = state_.config.accounts_for_runs ? !cut.disowned : !cut.passed && shows_unapproved_effect();
    expect(is_new_message || cut.waived || !must_ask, "10. Work that may be repeated goes out unasked");
    for (const Message* message : state_.tree.branch()) {
      if (message->key != cut.answer || (message->parent->children.size() > 1 && !has_text(*message))) continue;
      expect(sent.find("Work after the cut may have happened") != std::string::npos,
             "10. The model is not told that work may have happened");
    }
  }

  void check_request(const Json& body, const Claims& claims) {
    for (const Json& message : body["messages"]) {
      std::size_t size = message.string("content").size();
      for (const char* list : {"parts", "content", "toolCalls", "tool_calls"}) size += message[list].size();
      expect(size > 0, "5. An empty message is sent");
    }
    for (const Claim& claim : claims) check_claim(claim);
    const std::string sent = body.dump();
    for (const Message* message : state_.tree.branch()) {
      for (const Part* part : message->parts) {
        if (part->call) {
          const bool left_out = !claims.names(part->id) && part->call->status != ToolStatus::cancelled;
          expect(!left_out, "5. A call is left out of the request", part->id);
        } else if (message->role == Role::assistant && !part->text.empty()) {
          check_sent_text(*part, sent);
        }
      }
    }
  }

  // Whether going back to the prompt at or before this message passes a card of something that cannot be taken back.
  bool passes_an_effect(const Message* message) const {
    while (message != nullptr && message->role != Role::user) message = message->parent;
    for (; message != nullptr; message = message->shown_child) {
      for (const Part* part : message->parts) {
        const bool is_irreversible = part->call && (part->call->name == "email" || part->call->name == "page_delete");
        if (!is_irreversible) continue;
        // The page cannot know what another device has done.
        const TrueCall& truth = ledger_.calls.at(part->id);
        if (truth.may_have_run() && !(truth.approved_elsewhere && waits_for_user(part->call->status))) return true;
      }
    }
    return false;
  }

 private:
  struct Seen {
    std::size_t text_size = 0;
    ToolStatus status = ToolStatus::input_streaming;
  };

  static std::string_view id_of(std::string_view text) { return text.substr(0, text.find(':')); }

  static bool has_text(const Message& message) {
    return std::ranges::any_of(message.parts,
                               [](const Part* part) { return part->kind == PartKind::text && is_shown(*part); });
  }

  bool shows_unapproved_effect() const {
    return std::ranges::any_of(ledger_.calls, [this](const auto& entry) {
      const Part* const card = state_.tree.find_shown_call(entry.first);
      const TrueCall& call = entry.second;
      return card != nullptr && card->call->status == ToolStatus::completed && call.name == "email" && !call.asked;
    });
  }

  std::string_view written(const Part& part) const {
    const auto found = ledger_.texts.find(id_of(part.text));
    return found == ledger_.texts.end() ? std::string_view() : found->second;
  }

  void check_run() {
    const Run& run = state_.run;
    const auto truth = ledger_.runs.find(run.id);
    const bool is_known = truth != ledger_.runs.end();
    expect(is_allowed(state_, ActionType::send), "6. A message cannot be sent");
    expect(!run.error["recoverable"].is_false(), "16. A fault of the network cannot be recovered from");
    if (run.stop == StopStatus::confirmed)
      expect(!is_known || truth->second.over, "4. A stop is confirmed while the run goes on");
    if (run.status != RunStatus::done) return;
    expect(is_known && truth->second.finished, "7. A run that did not finish is done");
    expect(is_shown(*run.answer) || run.answer->finish_reason.empty(), "7. An empty answer is done");
    if (is_known) check_whole(truth->second, *run.answer);
  }

  void check_whole(const TrueRun& truth, const Message& answer) {
    for (const std::string& id : truth.contents) {
      const auto shows_it = [&](const Part* part) {
        return part->call ? part->id == id : id_of(part->text) == id && part->text == written(*part);
      };
      expect(std::ranges::count_if(answer.parts, shows_it) == 1, "8. A run is done, and does not show once", id);
    }
    const auto is_unknown = [](const Json& diagnostic) { return diagnostic.is("code", "unknown_event"); };
    if (truth.has_unknown)
      expect(std::ranges::any_of(state_.diagnostics, is_unknown), "8. An unknown event leaves no diagnostic");
    expect(!truth.has_malformed || answer.incomplete, "8. A message does not show that part of it is missing");
  }

  void check_text(const Part& part, const Seen& before) {
    expect(written(part).starts_with(part.text), "8. Text shows that was not written so", part.text);
    expect(part.open || part.cut_off || part.text == written(part), "7. Text that is not whole shows as done",
           part.text);
    expect(part.text.size() >= before.text_size, "7. Text that had arrived is gone", part.text);
    const bool frozen = part.message == stopped_ && state_.run.status == RunStatus::interrupted;
    expect(!frozen || part.text.size() == before.text_size, "4. Text moves after Stop", part.text);
  }

  void check_call(const Part& part, const Seen& before) {
    const ToolCall& call = *part.call;
    const TrueCall& truth = ledger_.calls.at(part.id);
    const auto expect = [&](bool holds, const char* otherwise) { this->expect(holds, otherwise, part.id); };
    const bool live = part.message == state_.run.answer && is_active(state_.run.status);
    expect(live || call.status == ToolStatus::cancelling || !is_open(call.status),
           "1. A call of an ended run is still open");
    expect(call.shown_id == part.id, "8. A call has two cards");
    expect(truth.effects <= 1, "6. A call ran twice");
    expect(truth.approvals <= 1, "6. An approval was posted twice");
    expect(call.status != ToolStatus::completed || truth.effects > 0 || call.name == "question",
           "9. A card claims an effect that has not happened");
    expect(call.undo != Undo::done || truth.undone, "9. A card claims an undo that has not happened");
    if (call.status == ToolStatus::cancelling) {
      const bool unapproved = waits_for_user(before.status) && truth.approvals == 0 && !state_.config.can_look_up;
      const bool cannot_have_run = truth.on_page() ? !truth.may_have_run() && !truth.barred : unapproved;
      expect(!cannot_have_run || truth.in_doubt, "2. A call that cannot have run is not cancelled");
      // A look-up that got a 401 is made again before a retry goes.
      const bool is_held_back = (!is_allowed(state_, ActionType::retry) || call.inquiry.unauthorized) &&
                                !is_allowed(state_, ActionType::regenerate);
      expect(is_held_back || !leads_to(*part.message, &state_.tree.leaf()),
             "6. Work may be repeated while an outcome is unknown");
    }
    expect(call.status != ToolStatus::rejected || truth.output == "ok", "11. A result is judged by its wording");
    if (is_open(call.status) || call.name == "search") return;
    expect(call.status == ToolStatus::completed || !truth.approved_elsewhere,
           "12. A stale page says that a call never ran");
    expect(call.status == ToolStatus::completed || !truth.may_have_run(), "2. A card denies an effect");
    expect(before.status != ToolStatus::cancelling || truth.page_was_told, "3. `cancelling` ends with no evidence");
  }

  void check_claim(const Claim& claim) {
    const TrueCall& truth = ledger_.calls.at(claim.call_id);
    const auto expect = [&](bool holds, const char* otherwise) { this->expect(holds, otherwise, claim.call_id); };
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
    expect(part.text == written(part) || has(part.text + "\\n\\n[interrupted"), "5. Cut-off text is not marked",
           part.text);
  }

  const State& state_;
  const Ledger& ledger_;
  std::map<Key, Seen> seen_;
  const Message* stopped_ = nullptr;  // The answer, if its run was interrupted before this input.
  std::string broken_;
};

}  // namespace runglass::simulation
