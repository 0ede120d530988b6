#include "inspect/console/journal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace runglass {
namespace {

constexpr std::size_t phases_max = 50;
constexpr Clock clocks[] = {&Moment::page, &Moment::server};

// A timestamp is ISO 8601 in the native protocol, and milliseconds in AG-UI.
Instant timestamp_of(const Json& wire) {
  const Json& stamp = wire["timestamp"];
  const Instant instant = stamp.is_number() ? stamp.number() : parse_instant(stamp.string());
  constexpr Instant last_date = 8.64e15;
  return instant >= 0 && instant <= last_date ? std::round(instant) : never;
}

void fill_in(Moment& moment, Moment from) {
  for (const Clock clock : clocks) {
    if (moment.*clock == never) moment.*clock = from.*clock;
  }
}

void extend(Moment& last, Moment to) {
  for (const Clock clock : clocks) {
    if (to.*clock != never && (last.*clock == never || to.*clock > last.*clock)) last.*clock = to.*clock;
  }
}

// Whether events will reach the page later than they were sent. A stale connection may only have nothing to say.
bool delays_events(ConnectionStatus status) { return is_out_of_touch(status) && status != ConnectionStatus::stale; }

bool is_delta(const Event& event) {
  return std::holds_alternative<TextDelta>(event) || std::holds_alternative<ToolInputDelta>(event);
}

// The start of a step counts as the model's work, except in AG-UI, where a step has a name and is a phase.
bool is_model_output(const Event& event, const Json& wire) {
  if (const auto* call = std::get_if<ToolStarted>(&event)) return !call->on_server;
  if (std::holds_alternative<StepStarted>(event)) return !wire["stepName"].present();
  return is_delta(event) || std::holds_alternative<TextStarted>(event);
}

}  // namespace

Journal::Journal(const State& state)
    : state_(&state), transition_times_(state.transitions.size()), diagnostics_(state.diagnostics.size()) {}

Clock Journal::clock() const {
  const bool by_server = stamped_events_ > 0 && (stamped_events_ * 2 >= events_ || last_event_.page == never);
  return by_server ? &Moment::server : &Moment::page;
}

std::uint32_t Journal::attempts_at(std::string_view check) const {
  const auto found = check_attempts_.find(check);
  return found == check_attempts_.end() ? 0 : found->second;
}

void Journal::note_arrival(std::uint32_t sequence) {
  if (sequence > last_sequence_ + 1) early_.insert(sequence);
}

void Journal::begin_wire_event(const Json& wire) {
  catch_up();
  wire_ = &wire;
  counted_ = false;
  now_.server = timestamp_of(wire);
  if (const std::uint32_t sequence = wire["sequence"].count(); sequence > 0) {
    last_sequence_ = sequence;
    early_.erase(early_.begin(), early_.upper_bound(sequence));
  }
}

void Journal::catch_up() {
  wire_ = &Json::none();
  now_ = {.page = state_->now > 0 ? state_->now : never};
  note_changes();
  note_connection();
}

void Journal::note(const Event& event) {
  if (is_model_output(event, *wire_)) note_output();
  if (const auto* phase = std::get_if<PhaseChanged>(&event)) {
    note_phase(phase->name);
    for (const Json& name : phase->checks) turn_.awaited_checks.emplace(name.string());
  } else if (const auto* check = std::get_if<CheckFinished>(&event)) {
    note_check(*check);
  } else if (const auto* artifact = std::get_if<ArtifactCreated>(&event)) {
    turn_.artifacts.push_back(add_row(Row::Kind::artifact, artifact->reference));
  } else if (const auto* activity = std::get_if<ActivityChanged>(&event)) {
    if (activity->text != wire_->string("summary")) add_row(Row::Kind::note, activity->text);
  }
  note_changes();
  if (const auto* resolved = std::get_if<ApprovalResolved>(&event)) note_decision(resolved->id);
  if (std::holds_alternative<TextDelta>(event) && turn_.first_token.page == never && turn_.first_token.server == never)
    turn_.first_token = now_;
  if (!is_delta(event)) ++revision_;
  count_event();
}

void Journal::count_event() {
  for (const Clock clock : clocks) turn_.first.*clock = std::min(turn_.first.*clock, now_.*clock);
  extend(turn_.last, now_);
  if (std::exchange(counted_, true)) return;
  ++events_;
  if (now_.server != never) ++stamped_events_;
  extend(last_event_, now_);
}

RowId Journal::add_row(Row::Kind kind, std::string_view name, const char* status, bool is_key) {
  Row& added = rows_.emplace_back();
  added.kind = kind;
  added.name = name;
  added.detail = wire_->string("summary");
  added.status = status;
  added.start = now_;
  added.sequence = (*wire_)["sequence"].count();
  if (kind != Row::Kind::call && kind != Row::Kind::run) turn_.model = 0;
  const auto id = static_cast<RowId>(rows_.size());
  if (is_key) key_rows_.push_back(id);
  ++revision_;
  return id;
}

void Journal::link(RowId retry, RowId replaced) {
  if (replaced == 0 || replaced == retry) return;
  edit(retry).replaces = replaced;
  edit(replaced).replaced_by = retry;
}

SpanId Journal::open_span(Span::Kind kind, RowId row) {
  turn_.spans.push_back({kind, row, now_, {}});
  return static_cast<SpanId>(turn_.spans.size());
}

void Journal::close_span(SpanId& id, Moment end) {
  if (id != 0) turn_.spans[std::exchange(id, 0) - 1].end = end;
}

// The end of something that began at `start`. After an outage the news is late, so the page's clock cannot time it.
Moment Journal::end_for(Moment start) const { return {outage_at_ >= start.page ? never : now_.page, now_.server}; }

void Journal::note_output() {
  if (turn_.model == 0) turn_.model = open_span(Span::Kind::model, 0);
  Span& span = turn_.spans[turn_.model - 1];
  fill_in(span.start, now_);
  extend(span.end, now_);
}

void Journal::note_phase(std::string_view name) {
  if (turn_.phase != 0 && row(turn_.phase).name == name) return;
  end_phase();
  turn_.awaited_checks.clear();
  if (name.empty()) return;
  turn_.phase = add_row(Row::Kind::phase, name, "active");
  if (name == "validation") edit(turn_.phase).span = open_span(Span::Kind::validation, turn_.phase);
  const auto earlier = std::ranges::find_if(turn_.phases, [&](RowId id) { return row(id).name == name; });
  if (earlier != turn_.phases.end()) {
    *earlier = turn_.phase;
    return;
  }
  if (turn_.phases.size() == phases_max) turn_.phases.erase(turn_.phases.begin());
  turn_.phases.push_back(turn_.phase);
}

void Journal::end_phase() {
  if (turn_.phase == 0) return;
  Row& phase = edit(std::exchange(turn_.phase, 0));
  phase.status = phase.failures > 0 ? "failed" : "finished";
  close_span(phase.span, phase.end = end_for(phase.start));
}

void Journal::note_check(const CheckFinished& check) {
  const RowId id = add_row(Row::Kind::check, check.name, check.passed ? "passed" : "failed");
  edit(id).reported = (*wire_)["durationMs"].number(never);
  edit(id).attempt = ++check_attempts_[row(id).name];
  turn_.awaited_checks.erase(row(id).name);
  if (!check.passed) turn_.failed_checks.push_back(id);
  const RowId failed = std::exchange(turn_.failed[hash_of(check.name, 1)], check.passed ? 0 : id);
  link(id, failed);
  if (turn_.phase == 0) return;
  // A phase has failed while a check that failed in it has not passed since.
  std::uint32_t& failures = edit(turn_.phase).failures;
  if (failed > turn_.phase) --failures;
  if (!check.passed) ++failures;
}

// The user's click had only the page's time. The server's echo of the decision supplies the other clock's.
void Journal::note_decision(std::string_view approval_id) {
  const Part* const part = state_->tree.find_approval(approval_id);
  const RowId id = part != nullptr ? row_of(*part) : 0;
  if (id == 0) return;
  const Moment stamp{.server = now_.server};
  if (!is_open(part->call->status)) fill_in(edit(id).end, stamp);
  for (std::size_t index = turn_.spans.size(); index-- > 0;) {
    Span& span = turn_.spans[index];
    if (span.row != id) continue;
    if (span.kind == Span::Kind::person) return fill_in(span.end, stamp);
    fill_in(span.start, stamp);
    if (row(id).span == 0) fill_in(span.end, stamp);
  }
}

void Journal::note_changes() {
  while (transition_times_.size() < state_->transitions.size()) {
    const Transition& change = state_->transitions[transition_times_.size()];
    change.call != nullptr ? note_call(change) : note_run(change);
    transition_times_.push_back(now_);
    extend(turn_.last, now_);
    ++revision_;
  }
  const Json& diagnostics = state_->diagnostics;
  // A full list drops its oldest entries when one is added. So if it has shrunk, only its last entry is new.
  if (diagnostics_ > diagnostics.size()) diagnostics_ = std::max<std::size_t>(diagnostics.size(), 1) - 1;
  for (; diagnostics_ < diagnostics.size(); ++diagnostics_)
    add_row(Row::Kind::problem, diagnostics.at(diagnostics_).string("message"));
}

void Journal::note_run(const Transition& change) {
  const Run& run = state_->run;
  const RunStatus from = named(run_status_names, change.from, RunStatus::idle);
  const RunStatus to = named(run_status_names, change.to, RunStatus::idle);
  const bool is_retry = from == RunStatus::error && to == RunStatus::waiting && run.answer == turn_.answer;
  if (to == RunStatus::waiting && run.answer != turn_.answer) {
    for (const Span& span : turn_.spans) {
      if (span.row != 0) edit(span.row).span = 0;
    }
    if (turn_.phase != 0) edit(turn_.phase).status = "unfinished";
    turn_ = {.answer = run.answer, .first = now_};
  }
  if (to == RunStatus::waiting && !is_active(from)) last_sequence_ = (*wire_)["sequence"].count();

  const auto is_routine = [](RunStatus status) {
    return status == RunStatus::streaming || status == RunStatus::running_tool;
  };
  const bool follows_a_row = is_routine(to) && (is_routine(from) || from == RunStatus::validating);
  const RowId id = add_row(Row::Kind::run, {}, change.to, !follows_a_row && to != RunStatus::validating);
  edit(id).detail = to == RunStatus::error ? run.error.string("message") : std::string_view();
  if (is_retry) link(id, turn_.failure);
  if (to == RunStatus::error) turn_.failure = id;
  if (to != RunStatus::streaming) turn_.model = 0;
  if (to == RunStatus::queued) {
    turn_.queue = open_span(Span::Kind::queue, 0);
  } else if (turn_.queue != 0 && wire_->present()) {
    close_span(turn_.queue, end_for(turn_.spans[turn_.queue - 1].start));
  }

  if (turn_.phase == 0) return;
  Row& phase = edit(turn_.phase);
  if (is_active(to)) {
    phase.status = "active";
  } else if (to == RunStatus::done || (to == RunStatus::error && wire_->present())) {
    if (to == RunStatus::error) ++phase.failures;
    end_phase();
  } else {
    phase.status = "unfinished";  // The server may well be going on with it.
  }
}

void Journal::note_call(const Transition& change) {
  const Part& part = *change.call;
  const auto index = static_cast<std::uint32_t>(transition_times_.size());
  if (row_of(part) == 0) {
    call_rows_.resize(std::max<std::size_t>(call_rows_.size(), part.key + 1));
    Row& added = edit(call_rows_[part.key] = add_row(Row::Kind::call, {}));
    added.call = &part;
    added.first_transition = index;
    const std::string_view earlier = wire_->string("replaces");
    if (const Part* replaced = earlier.empty() ? nullptr : state_->tree.find_shown_call(earlier))
      link(row_of(part), row_of(*replaced));
  }
  const RowId id = row_of(part);
  Row& call = edit(id);
  const ToolStatus to = named(tool_status_names, change.to, ToolStatus::input_streaming);
  call.status = change.to;
  call.last_transition = index;
  // A call that was cut off may yet be rejoined, and its span goes on then.
  const bool was_cut_off = change.from == std::string_view(name_of(ToolStatus::cancelling));
  if (to == ToolStatus::input_streaming || to == ToolStatus::cancelling || (was_cut_off && is_open(to))) return;

  turn_.model = 0;
  // A look-up or the user can say how a cut-off call ended, but not when it did.
  const Moment end = was_cut_off && !wire_->present() ? Moment{} : end_for(call.start);
  close_span(call.span, end);
  if (waits_for_user(to)) call.asked = now_;
  if (is_open(to)) {
    call.span = open_span(waits_for_user(to) ? Span::Kind::person : Span::Kind::tools, id);
    return;
  }
  call.end = end;
  call.reported = (*wire_)["durationMs"].number(never);
  note_outcome(id, to);
}

void Journal::note_outcome(RowId id, ToolStatus outcome) {
  const bool failed = outcome == ToolStatus::failed;
  if (!failed && (outcome != ToolStatus::completed || turn_.failed.empty())) return;
  const ToolCall& call = *row(id).call->call;
  const std::uint64_t key = hash_of(call.input.value().dump(), hash_of(call.name));
  if (!failed && !turn_.failed.contains(key)) return;
  const RowId earlier = std::exchange(turn_.failed[key], failed ? id : 0);
  if (earlier == id) return;
  if (row(id).replaces == 0) link(id, earlier);
  if (failed) edit(id).failures = (earlier != 0 ? row(earlier).failures : 0) + 1;
  if (turn_.repeated_call == earlier) turn_.repeated_call = 0;
  if (row(id).failures > 1) turn_.repeated_call = id;
}

void Journal::note_connection() {
  const ConnectionStatus status = state_->connection;
  if (!state_->gap && !early_.empty()) early_.clear();
  if (std::exchange(connection_, status) == status) return;
  ++revision_;
  if (delays_events(status)) outage_at_ = state_->now;
  // A gap gets no row, so that the order in which events came makes no difference once all are here.
  if (status == ConnectionStatus::gap || status == ConnectionStatus::idle) return;
  const bool was_troubled = std::exchange(troubled_, status != ConnectionStatus::live);
  if (troubled_ || was_troubled) add_row(Row::Kind::connection, {}, name_of(status));
}

}  // namespace runglass
