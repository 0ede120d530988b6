#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory_budget.hpp"
#include "events/effects.hpp"
#include "thread/config.hpp"
#include "thread/transitions.hpp"
#include "thread/tree.hpp"

namespace runglass {

enum class RequestKind : std::uint8_t { none, message, edit, regenerate, continuation, retry };

struct Failure {
  std::string_view code{};
  std::string_view message{};
  bool recoverable = true;
  std::uint32_t http_status = 0;
  Instant retry_at = 0;
  bool all_seen = false;  // The server did nothing that the page has not seen: it refused, or its stream is whole.
};

// One turn: from a user's message to the end of the answer, over any number of HTTP responses.
struct Run {
  RunStatus status = RunStatus::idle;
  StopStatus stop = StopStatus::none;
  std::string id;  // Of the latest response.
  Message* answer = nullptr;
  RequestKind opened_by = RequestKind::none;
  RequestKind due = RequestKind::none;  // A request that has yet to go.
  Instant due_since = 0;
  Json extra_body;

  bool responding = false;   // The response has not said that it is over.
  bool started = false;      // It has said that it began.
  bool server_live = false;  // The server may still be at work.
  bool cancel_sent = false;
  bool rejoined = false;    // It was found live after a reload, and has yet to show which answer it writes.
  bool owes_reply = false;  // A decision or a result has yet to reach the server.
  // Until the stream closes or this passes, more may come: page tools, replies and the queue wait.
  Instant linger_until = never;
  // After Stop, the stream is read for the server's word until this passes.
  Instant listen_until = never;
  std::uint32_t automatic_steps = 0;
  std::uint32_t corrections = 0;  // How often the server has refused the turn's history as out of date.
  Json unseen_calls;              // Effects that came to light on another branch, which the due request could repeat.

  Json error;    // The snapshot's `run.error`.
  Json details;  // The snapshot's `phase`, `activity`, `loading`, `lastArtifact` and `checks`.
};

// How long the reply to a cancel is waited for. A later one still counts.
inline constexpr Duration cancel_timeout = 3000;

// A run that ended badly, or that is being cancelled. thread/unsettled.hpp explains what is owed for it.
struct UnsettledRun {
  enum class Standing : std::uint8_t {
    harmless,       // Nothing is owed. It is listed only while a cancel is out.
    owed,           // The backend can say what it did, and has yet to.
    unaccountable,  // Nobody can say.
    waived          // The user chose to go on without knowing.
  };

  std::string id;
  Message* answer = nullptr;
  Standing standing = Standing::harmless;
  bool heard = false;               // At least one of its events arrived.
  bool passed = false;              // A later request has gone, and told the model of it.
  bool cancel_wanted = false;       // Until then it is left alive, as it may yet be resumed.
  std::vector<EffectId> cancels{};  // Those that have had no reply.
  Instant reply_deadline = never;
  Instant repeat_at = never;
  std::uint32_t failures = 0;
};

struct QueuedMessage {
  std::string id;
  Json action;
  bool held = false;  // The run before it did not finish, so it goes only when the user asks.
};

struct Transition {
  std::uint32_t event;  // How many events the streams had brought.
  const Part* call;     // Null for the run.
  const char* from;
  const char* to;
  const char* trigger;
  const char* source;
};

struct State {
  Config config;
  Tree tree;
  Run run;
  Revision run_revised = 1;  // Moved by all but a chunk that only adds text, which most frames have and no more.
  ConnectionStatus connection = ConnectionStatus::idle;
  bool gap = false;
  bool hang_up = false;  // Asks the connection to close.
  bool importing = false;

  MemoryBudget memory;

  Json shared;
  PatchLog shared_log;
  std::vector<QueuedMessage> queue;
  Revision queue_revised = 1;  // By anything but an addition.
  Revision queue_grown = 0;
  Json confirmation;  // The action that waits for `confirm`, and the calls that it would pass.
  Json diagnostics = Json::array();
  PatchLog diagnostics_log;  // Of the latest, which are all that a view shows.

  std::vector<Part*> open_calls;  // May still hold some that have ended.
  std::array<std::uint32_t, std::size(tool_status_names)> calls_in{};
  std::vector<Part*> questions;      // The server's approvals whose answer it has not received.
  std::vector<Part*> awaited_calls;  // Those with an effect that has had no reply.
  std::vector<UnsettledRun> unsettled;
  Part* last_streamed = nullptr;  // Saves looking up the part for each delta.
  std::uint32_t responses = 0;    // Goes up when the turn moves on, and so disowns any stream that is still open.
  Instant retry_at = 0;           // The server takes no request before this.
  std::uint32_t ids_made = 0;

  // Of the input that is being handled.
  Instant now = 0;  // It never goes back: it runs ahead of the page's clock by as much as that has been set back.
  Duration clock_set_back = 0;
  const char* source = "stream";
  std::uint32_t events = 0;

  EffectId last_effect = 0;
  std::vector<Effect> effects;
  std::vector<Transition> transitions;

  std::uint32_t count(ToolStatus status) const { return calls_in[static_cast<std::size_t>(status)]; }
};

// The time on the page's clock, which dates from and for the outside are compared with.
inline Instant wall_clock(const State& state) { return state.now - state.clock_set_back; }
void set_time(State& state, Instant page_clock);

// Each logs the change, and says whether the status is now the trigger's.
bool advance(State& state, RunTrigger trigger);
bool advance(State& state, Part& call, ToolTrigger trigger);

void diagnose(State& state, std::string_view code, std::string_view message);
EffectId emit(State& state, EffectType type, Json fields);
void abort_effect(State& state, EffectId id);
std::string make_id(State& state);

// Whether the agent is at work, as against resting or waiting for the user.
constexpr bool is_working(const Run& run) { return is_active(run.status) && !waits_for_user(run.status); }

}  // namespace runglass
