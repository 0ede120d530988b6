// The journal is the console's record of a run. The reducer decides what happened but keeps no times, so the journal
// follows it and writes down when.
//
// It records two things. A row is a line of the timeline: a call, a phase, a check, a change of the run's status. A
// span is a stretch of time that went to one kind of work, and the latency view is made from spans.
//
// There are two clocks: the page's, which says when an event arrived, and the server's, which an event may carry as
// its timestamp. They may be hours apart, so no time is ever subtracted from one of the other clock. Either may miss
// an instant: a file has no arrival times, and a click has no timestamp. Such a time is `never`, and a duration that
// needs it is reported as unmeasured rather than guessed.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

// One instant, as each of the two clocks saw it.
struct Moment {
  Instant page = never;
  Instant server = never;
};
using Clock = Instant Moment::*;

// Rows and spans are numbered from 1, so that 0 can mean none.
using RowId = std::uint32_t;
using SpanId = std::uint32_t;

struct Row {
  enum class Kind : std::uint8_t { run, phase, call, artifact, check, note, connection, problem };

  Kind kind = Kind::run;
  std::string name;
  std::string detail;
  const char* status = "";
  Moment start;
  Moment end;
  std::uint32_t sequence = 0;
  RowId replaces = 0;
  RowId replaced_by = 0;
  Duration reported = never;  // The `durationMs` that the server stated.
  std::uint32_t attempt = 0;  // Of a check: how many times it has finished, this one included.

  // The next three are for calls. The indexes bound this call's entries in State::transitions.
  const Part* call = nullptr;
  std::uint32_t first_transition = 0;
  std::uint32_t last_transition = 0;
  // For a call, how often in a row this tool has failed with this input. For a phase, how many checks stand failed.
  std::uint32_t failures = 0;
  SpanId span = 0;  // The span that is still open for this row.
  Moment asked;     // When the call began to wait for the user.
};
inline constexpr const char* row_kind_names[] = {"run",   "phase", "call",       "artifact",
                                                 "check", "note",  "connection", "problem"};

struct Span {
  enum class Kind : std::uint8_t { person, validation, tools, model, queue };

  Kind kind;
  RowId row;
  Moment start;
  Moment end;
};
inline constexpr const char* span_kind_names[] = {"person", "validation", "tools", "model", "queue"};

// What the journal knows of the latest turn.
struct Turn {
  const Message* answer = nullptr;
  Moment first;
  Moment last;
  Moment first_token;
  std::vector<Span> spans;
  std::vector<RowId> phases;  // For each name, the row of the last time that the run entered that phase.
  std::vector<RowId> artifacts;
  std::vector<RowId> failed_checks;  // Also those that have passed since.
  RowId phase = 0;                   // The phase that is under way.
  RowId repeated_call = 0;           // The latest call that failed as an equal one had before it.
  RowId failure = 0;                 // The run's last error, to which a retry is linked.
  SpanId queue = 0;
  SpanId model = 0;
  // The last failure of each check and call, by a hash of the check's name, or of the call's name and input.
  std::unordered_map<std::uint64_t, RowId> failed;
  // The checks that the latest phase listed and has not finished. A result from before that phase is out of date.
  std::set<std::string, std::less<>> awaited_checks;
};

// Whether the page may be missing events because the connection is silent, has skipped some, or is down.
constexpr bool is_out_of_touch(ConnectionStatus status) {
  switch (status) {
    case ConnectionStatus::idle:
    case ConnectionStatus::live: return false;
    case ConnectionStatus::stale:
    case ConnectionStatus::gap:
    case ConnectionStatus::reconnecting:
    case ConnectionStatus::lost: return true;
  }
  return false;
}

class Journal {
 public:
  // What the state already holds, such as imported history, gets no rows.
  explicit Journal(const State& state);

  // An event with this sequence number has arrived. If earlier ones are missing, the decoder is holding it back.
  void note_arrival(std::uint32_t sequence);
  // The decoder is about to translate this event of the protocol, which may give several of the core's events.
  void begin_wire_event(const Json& wire);
  // The reducer has applied one of those.
  void note(const Event& event);
  // Records what an action, a timer or the connection has changed without any event.
  void catch_up();

  const State& state() const { return *state_; }
  const Turn& turn() const { return turn_; }
  const std::deque<Row>& rows() const { return rows_; }
  const Row& row(RowId id) const { return rows_[id - 1]; }
  // The rows of the short timeline. It leaves out those changes of the run's status that a call or a phase shows.
  const std::vector<RowId>& key_rows() const { return key_rows_; }
  RowId row_of(const Part& call) const { return call.key < call_rows_.size() ? call_rows_[call.key] : 0; }
  // How many times the check has finished, over all turns.
  std::uint32_t attempts_at(std::string_view check) const;
  Moment time_of_transition(std::size_t index) const { return transition_times_[index]; }
  // The clock to show: the server's if most events have a timestamp or they come from a file, and else the page's.
  Clock clock() const;
  std::uint32_t events() const { return events_; }
  std::uint32_t last_sequence() const { return last_sequence_; }
  // The sequence numbers of the events that wait for a missing one.
  const std::set<std::uint32_t>& early_sequences() const { return early_; }
  Moment last_event() const { return last_event_; }
  // Rises with every change except added text, so a view can tell when it need not be projected again.
  std::uint32_t revision() const { return revision_; }

 private:
  Row& edit(RowId id) { return rows_[id - 1]; }
  RowId add_row(Row::Kind kind, std::string_view name, const char* status = "", bool is_key = true);
  void link(RowId retry, RowId replaced);
  SpanId open_span(Span::Kind kind, RowId row);
  void close_span(SpanId& id, Moment end);
  Moment end_for(Moment start) const;
  void count_event();
  void note_output();
  void note_phase(std::string_view name);
  void end_phase();
  void note_check(const CheckFinished& check);
  void note_decision(std::string_view approval_id);
  void note_changes();
  void note_run(const Transition& change);
  void note_call(const Transition& change);
  void note_outcome(RowId id, ToolStatus outcome);
  void note_connection();

  const State* state_;
  const Json* wire_ = &Json::none();  // The protocol's event that is being translated, if any.
  bool counted_ = false;              // That event is already in `events_`.
  Moment now_;
  Moment last_event_;
  Instant outage_at_ = 0;  // When events last began to be delayed, by the page's clock.

  Turn turn_;
  std::deque<Row> rows_;
  std::vector<RowId> key_rows_;
  std::vector<RowId> call_rows_;  // By the part's key.
  std::vector<Moment> transition_times_;
  std::set<std::uint32_t> early_;
  std::map<std::string, std::uint32_t, std::less<>> check_attempts_;
  ConnectionStatus connection_ = ConnectionStatus::idle;
  bool troubled_ = false;    // The connection's last row reported a problem, so its recovery gets a row too.
  std::size_t diagnostics_;  // How many of the state's diagnostics have been seen.
  std::uint32_t events_ = 0;
  std::uint32_t stamped_events_ = 0;
  std::uint32_t last_sequence_ = 0;
  std::uint32_t revision_ = 0;
};

}  // namespace runglass
