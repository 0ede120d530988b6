#include "thread/unsettled.hpp"

#include <algorithm>
#include <utility>

#include "thread/answer.hpp"

namespace runglass {
namespace {

using Standing = UnsettledRun::Standing;

constexpr Duration first_repeat = 250;
constexpr std::uint32_t repeats_max = 3;

UnsettledRun* find_current(State& state) {
  const auto found = std::ranges::find_if(state.unsettled, [&state](const UnsettledRun& run) {
    return run.id == state.run.id && run.answer == state.run.answer;
  });
  return found == state.unsettled.end() ? nullptr : &*found;
}

UnsettledRun& current(State& state) {
  if (UnsettledRun* known = find_current(state)) return *known;
  Message& written = answer(state);
  return state.unsettled.emplace_back(UnsettledRun{.id = state.run.id, .answer = &written});
}

Standing standing_after_cut(const Config& config) {
  if (config.server_keeps_thread) return Standing::harmless;
  return config.accounts_for_runs ? Standing::owed : Standing::unaccountable;
}

bool is_being_asked(const UnsettledRun& run) { return run.reply_deadline != never; }

void send_cancel(State& state, UnsettledRun& run) {
  run.repeat_at = never;
  if (is_being_asked(run)) return;
  run.cancels.push_back(emit(state, effect::Cancel{state.config.thread_id, run.id}));
  run.reply_deadline = state.now + cancel_timeout;
  run.cancel_wanted = true;
}

// A cancel that names no run means the thread's latest, which is another one once a request has gone.
bool can_be_asked(const State& state, const UnsettledRun& run) {
  return state.config.accounts_for_runs && (!run.id.empty() || !run.passed);
}

void ask_afresh(State& state, UnsettledRun& run) {
  run.failures = 0;
  send_cancel(state, run);
}

void repeat_soon(State& state, UnsettledRun& run) {
  if (!can_be_asked(state, run) || is_being_asked(run) || run.failures >= repeats_max) return;
  run.repeat_at = state.now + back_off(first_repeat, run.failures++);
}

// The last part of the message that a request would carry as content.
Part* last_content(const Message& message) {
  for (std::size_t index = message.parts.size(); index-- > 0;) {
    Part& part = *message.parts[index];
    if (part.kind == PartKind::text ? !part.text.empty() || part.unsettled : part.call && is_sent(*part.call)) {
      return &part;
    }
  }
  return nullptr;
}

// The note follows the last text. With none to follow, it is a text of its own, which is empty and so never shows.
void add_note(State& state, Message& message, Part* last) {
  Part* noted = last;
  if (last == nullptr || last->kind != PartKind::text) {
    noted = &state.tree.add_part(message, PartKind::text, {});
    if (last != nullptr) {
      noted->step = last->step;
      noted->response = last->response;
      noted->origin = last->origin;
    }
  }
  noted->unsettled = true;
  state.tree.touch_fields(*noted);
}

void note_on_prompt(State& state, Message& prompt) {
  if (std::ranges::none_of(prompt.parts, &Part::unsettled)) add_note(state, prompt, nullptr);
}

void tell_model(State& state, const UnsettledRun& run) {
  Message& cut = *run.answer;
  Part* const last = last_content(cut);
  // An answer with no content is left out of a request, so the note goes with its prompt. Other answers to that
  // prompt were written without it, and what the model has been sent must stay as it was.
  Message& prompt = *cut.parent;
  const bool is_only_answer = prompt.children.size() == 1;
  // Where the agent speaks first there is no prompt, and the note is all that the answer says.
  const bool goes_with_answer = last != nullptr || prompt.role != Role::user;
  if (goes_with_answer) add_note(state, cut, last);
  if (!goes_with_answer && is_only_answer) note_on_prompt(state, prompt);
  const bool is_told = (goes_with_answer || is_only_answer) && leads_to(cut, state.run.answer);
  if (!is_told) warn_with_prompt(state);
}

}  // namespace

void leave_unsettled(State& state) {
  const bool heard = state.run.status != RunStatus::waiting;
  UnsettledRun& run = current(state);
  run.heard = run.heard || heard;
  run.passed = false;
  run.standing = standing_after_cut(state.config);
}

void find_unsettled_in_history(State& state) {
  Message& last = state.tree.leaf();
  if (last.status != MessageStatus::interrupted || std::ranges::any_of(last.parts, &Part::unsettled)) return;
  state.unsettled.push_back({.answer = &last, .standing = standing_after_cut(state.config), .heard = true});
}

void settle_by_stream(State& state) {
  const UnsettledRun* const read = find_current(state);
  for (UnsettledRun& run : state.unsettled) {
    // A run that history did not name is the one that is found live after the reload.
    if (&run != read && (!run.id.empty() || run.passed)) continue;
    run.standing = Standing::harmless;
    run.repeat_at = never;
  }
}

void cancel_if_live(State& state) {
  if (!state.run.server_live() || !state.can_cancel) return;
  state.run.cancel_sent = true;
  ask_afresh(state, current(state));
}

void ask_about_unsettled(State& state) {
  for (UnsettledRun& run : state.unsettled) {
    if (run.standing != Standing::harmless && can_be_asked(state, run)) ask_afresh(state, run);
  }
}

void repeat_failed_cancels(State& state) {
  for (UnsettledRun& run : state.unsettled) {
    if (run.standing != Standing::harmless && run.cancel_wanted && can_be_asked(state, run)) ask_afresh(state, run);
  }
}

void pursue_unsettled(State& state) {
  for (UnsettledRun& run : state.unsettled) {
    if (run.reply_deadline <= state.now) run.reply_deadline = never;
    if (run.repeat_at <= state.now) send_cancel(state, run);
  }
  std::erase_if(state.unsettled, [](const UnsettledRun& run) {
    return run.standing == Standing::harmless && run.cancels.empty() && run.repeat_at == never;
  });
}

UnsettledRun* find_cancelled(State& state, EffectId id) {
  const auto found = std::ranges::find_if(
      state.unsettled, [id](const UnsettledRun& run) { return std::ranges::count(run.cancels, id) > 0; });
  return found == state.unsettled.end() ? nullptr : &*found;
}

bool may_have_missed(const UnsettledRun& run, const Json& account) {
  return account["unknown"].is_true() || (account["arrived"].is_false() && run.heard);
}

void take_account(State& state, UnsettledRun& run, const report::Reply& reply) {
  if (run.cancels.back() == reply.id) run.reply_deadline = never;
  std::erase(run.cancels, reply.id);
  if (reply.error) {
    // A refusal, such as a 401, would only be given again.
    if (reply.status < 400 || reply.status >= 500) repeat_soon(state, run);
    return;
  }
  const Json& account = reply.value;
  const bool missed = may_have_missed(run, account);
  const bool is_whole = account["operations"].is_array() && !missed && state.config.accounts_for_runs;
  if (is_whole || (run.standing == Standing::waived && run.passed)) {
    run.standing = Standing::harmless;
    run.reply_deadline = run.repeat_at = never;
    return;
  }
  // A run that brought no event, and that the server has no record of, most likely never arrived.
  const bool contradicts = missed && run.heard;
  if (run.standing == Standing::owed && !contradicts) run.standing = Standing::unaccountable;
  // Another server may know it, or the run may be just behind its cancel.
  const bool is_stopping = run.answer == state.run.answer && state.run.stop != StopStatus::none;
  if (missed && !run.passed && (contradicts || is_stopping)) repeat_soon(state, run);
}

Instant cancel_deadline(const State& state) {
  return state.unsettled.empty() ? never : state.unsettled.back().reply_deadline;
}

bool awaits_account(const State& state) {
  return std::ranges::any_of(state.unsettled, [&state](const UnsettledRun& run) {
    if (is_being_asked(run)) return run.standing != Standing::waived || !run.passed;
    const bool holds_back = !run.passed || state.run.due != RequestKind::message;
    return run.standing == Standing::owed && run.repeat_at != never && holds_back;
  });
}

bool owes_account(const State& state) {
  return std::ranges::count(state.unsettled, Standing::owed, &UnsettledRun::standing) > 0;
}

bool is_backend_effect(const Part* part) {
  return part->call && !part->call->on_page() && !part->call->card_only() && part->call->risk != Risk::read;
}

bool runs_effects_unasked(const State& state) {
  const auto ran_unasked = [&state](const Part* part) {
    if (!is_backend_effect(part) || is_offered(state.config.tools.member(part->call->name))) return false;
    const ToolCall& call = *part->call;
    // A user who has just checked what the cut answer did need not be asked about it again.
    const bool was_checked =
        call.resolved_by_user() && std::ranges::count(state.unsettled, part->message, &UnsettledRun::answer) > 0;
    const bool user_had_a_say = call.approval.decision != Approval::Decision::none || was_checked;
    return call.risk == Risk::irreversible && !user_had_a_say && may_have_run(call);
  };
  return std::ranges::any_of(state.tree.messages(),
                             [&](const auto& message) { return std::ranges::any_of(message->parts, ran_unasked); });
}

bool is_in_doubt(const State& state) {
  const bool nobody_can_say = std::ranges::count(state.unsettled, Standing::unaccountable, &UnsettledRun::standing) > 0;
  return owes_account(state) || (nobody_can_say && runs_effects_unasked(state));
}

void waive_unsettled(State& state) {
  for (UnsettledRun& run : state.unsettled) {
    if (run.standing != Standing::harmless) run.standing = Standing::waived;
  }
}

void warn_with_prompt(State& state) {
  if (state.run.due == RequestKind::message) note_on_prompt(state, *state.run.answer->parent);
}

void pass_unsettled(State& state) {
  for (UnsettledRun& run : state.unsettled) {
    if (run.standing == Standing::harmless || std::exchange(run.passed, true)) continue;
    tell_model(state, run);
    // No account will ever come, and from here on the note stands for the run.
    if (run.standing == Standing::unaccountable || !can_be_asked(state, run)) {
      run.standing = Standing::harmless;
      run.repeat_at = never;
    }
  }
}

}  // namespace runglass
