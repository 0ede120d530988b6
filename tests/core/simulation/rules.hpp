#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "simulation/ledger.hpp"
#include "thread/actions.hpp"
#include "thread/state.hpp"

namespace runglass::simulation {

// Holds the engine's state against the ledger and the rules in docs/testing.md.
class Rules {
 public:
  Rules(const State& state, const Ledger& ledger) : state_(state), ledger_(ledger) {}

  // The first rule that was broken.
  const std::string& broken() const { return broken_; }

  // A graph's thread has been changed by a page that could not know what it held. Nothing is promised of it then.
  void excuse_the_rest() { excused_ = true; }
  bool apply() const { return broken_.empty() && !excused_; }

  void expect(bool holds, const char* otherwise, std::string_view id = {}) {
    if (!holds && apply()) broken_ = std::string(otherwise) + (id.empty() ? "" : ": ") + std::string(id);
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

  // Whether going back to the prompt at or before this message passes a card of something that cannot be taken back,
  // other than those that the user has been told of.
  bool passes_an_effect(const Message* message, const Json& told) const {
    while (message != nullptr && message->role != Role::user) message = message->parent;
    for (; message != nullptr; message = message->shown_child) {
      for (const Part* part : message->parts) {
        const bool is_irreversible = part->call && (part->call->name == "email" || part->call->name == "page_delete");
        const auto names_it = [part](const Json& call) { return call.string("id") == part->id; };
        if (!is_irreversible || std::ranges::any_of(told, names_it)) continue;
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

  void check_run() {
    const Run& run = state_.run;
    const auto truth = ledger_.runs.find(run.id);
    const bool is_known = truth != ledger_.runs.end();
    expect(is_allowed(state_, ActionType::send), "6. A message cannot be sent");
    const bool is_too_large = is_known && truth->second.has_oversized && run.error.is("code", "conversation_too_large");
    expect(!run.error["recoverable"].is_false() || is_too_large, "16. A fault of the network cannot be recovered from");
    expect(state_.shared.weight() <= state_.config.limits.memory_bytes, "16. A conversation outgrows its memory limit");
    if (run.stop == StopStatus::confirmed) check_stopped();
    if (run.status != RunStatus::done) return;
    expect(is_known && truth->second.finished, "7. A run that did not finish is done");
    expect(is_shown(*run.answer) || run.answer->finish_reason.empty(), "7. An empty answer is done");
    if (is_known) check_whole(truth->second, *run.answer);
  }

  // A stop that comes before its own request has gone is about the run before, if the backend can be asked of that.
  void check_stopped() {
    for (const auto& [id, run] : ledger_.runs) {
      const bool is_last =
          state_.config.accounts_for_runs && run.answer != 0 && !run.passed && !run.waived && !run.disowned;
      expect(run.over || (id != state_.run.id && !is_last), "4. A stop is confirmed while the run goes on", id);
    }
  }

  void check_whole(const TrueRun& truth, const Message& answer) {
    for (const std::string& id : truth.contents) {
      const auto shows_it = [&](const Part* part) {
        return part->call ? part->id == id : id_of(part->text) == id && part->text == ledger_.written(part->text);
      };
      expect(std::ranges::count_if(answer.parts, shows_it) == 1, "8. A run is done, and does not show once", id);
    }
    const auto is_unknown = [](const Json& diagnostic) { return diagnostic.is("code", "unknown_event"); };
    if (truth.has_unknown)
      expect(std::ranges::any_of(state_.diagnostics, is_unknown), "8. An unknown event leaves no diagnostic");
    expect(!truth.has_oversized, "8. A run is done, and does not show that a patch was too large");
    expect(!truth.has_malformed || answer.incomplete, "8. A message does not show that part of it is missing");
  }

  void check_text(const Part& part, const Seen& before) {
    expect(ledger_.written(part.text).starts_with(part.text), "8. Text shows that was not written so", part.text);
    expect(part.open || part.cut_off || part.text == ledger_.written(part.text),
           "7. Text that is not whole shows as done", part.text);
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
    const bool counts_as_approved = truth.approvals > 0 || (call.name == "page_delete" && truth.may_have_run());
    expect(!counts_as_approved || truth.approved_here, "6. A call runs that the user did not approve");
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
    expect(call.status == ToolStatus::completed || !truth.approved_elsewhere || truth.barred,
           "12. A stale page says that a call never ran");
    expect(call.status == ToolStatus::completed || !truth.may_have_run(), "2. A card denies an effect");
    expect(before.status != ToolStatus::cancelling || truth.page_was_told, "3. `cancelling` ends with no evidence");
  }

  const State& state_;
  const Ledger& ledger_;
  std::map<Key, Seen> seen_;
  const Message* stopped_ = nullptr;  // The answer, if its run was interrupted before this input.
  std::string broken_;
  bool excused_ = false;
};

}  // namespace runglass::simulation
