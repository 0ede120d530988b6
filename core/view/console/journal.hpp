#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

// One instant by each of two clocks, which are never compared. `never` where a clock did not see it.
struct Moment {
  Instant page = never;
  Instant server = never;
};
using Clock = Instant Moment::*;

// Rows and spans count from 1, so that 0 is none.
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
  Duration reported = never;  // The server's own `durationMs`.

  const Part* call = nullptr;
  std::uint32_t first_transition = 0;
  std::uint32_t last_transition = 0;
  std::uint32_t failures = 0;  // Of this call and of equal ones before it, with no success between.
  SpanId span = 0;
  Moment asked;
};
inline constexpr const char* row_kind_names[] = {"run",   "phase", "call",       "artifact",
                                                 "check", "note",  "connection", "problem"};

struct Span {
  // Where spans overlap, the time goes to the first of these.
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
  std::vector<RowId> phases;  // The latest visit to each.
  std::vector<RowId> artifacts;
  RowId phase = 0;
  RowId repeated_call = 0;
  RowId failure = 0;
  SpanId queue = 0;
  SpanId model = 0;
  std::unordered_map<std::uint64_t, RowId> failed;  // Calls and checks, by what makes two the same.
};

// When each thing happened to a conversation. The reducer alone decides what happened, and keeps no times.
class Journal {
 public:
  // It starts at the state's present.
  explicit Journal(const State& state);

  // A numbered event came, perhaps ahead of its turn.
  void note_arrival(std::uint32_t sequence);
  // The decoder is about to read this event from the wire.
  void open(const Json& wire);
  // The reducer took an event that the open one stands for.
  void note(const Event& event);
  // Takes in what has changed with no event: by an action, a timer or the connection.
  void catch_up();

  const State& state() const { return *state_; }
  const Turn& turn() const { return turn_; }
  const std::deque<Row>& rows() const { return rows_; }
  const Row& row(RowId id) const { return rows_[id - 1]; }
  // All but the run's changes between streaming and running a tool, which the calls' own rows tell.
  const std::vector<RowId>& key_rows() const { return key_rows_; }
  RowId row_of(const Part& call) const { return call.key < call_rows_.size() ? call_rows_[call.key] : 0; }
  Moment time_of_transition(std::size_t index) const { return transition_times_[index]; }
  // The server's, if most events have a timestamp or nobody saw them come.
  Clock clock() const;
  std::uint32_t events() const { return events_; }
  std::uint32_t last_sequence() const { return last_sequence_; }
  const std::set<std::uint32_t>& early_sequences() const { return early_; }
  Moment last_event() const { return last_event_; }
  // Goes up with anything but more text.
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
  const Json* wire_ = &Json::none();
  bool counted_ = false;
  Moment now_;
  Moment last_event_;
  Instant outage_at_ = 0;

  Turn turn_;
  std::deque<Row> rows_;
  std::vector<RowId> key_rows_;
  std::vector<RowId> call_rows_;  // By the part's key.
  std::vector<Moment> transition_times_;
  std::set<std::uint32_t> early_;
  ConnectionStatus connection_ = ConnectionStatus::idle;
  bool troubled_ = false;
  std::size_t diagnostics_;
  std::uint32_t events_ = 0;
  std::uint32_t stamped_events_ = 0;
  std::uint32_t last_sequence_ = 0;
  std::uint32_t revision_ = 0;
};

}  // namespace runglass
