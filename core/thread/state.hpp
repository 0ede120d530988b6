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

  Json error;    // The snapshot's `run.error`.
  Json details;  // The snapshot's `phase`, `activity`, `loading`, `lastArtifact` and `checks`.
};

// A cancel request that has had no reply.
struct PendingCancel {
  EffectId effect;
  Message* answer;
  std::string run_id;
  Instant deadline;  // Never, once it has passed: a late reply still counts.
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
  std::vector<PendingCancel> cancels;
  Part* last_streamed = nullptr;  // Saves looking up the part for each delta.
  std::uint32_t responses = 0;    // Goes up when the turn moves on, and so disowns any stream that is still open.
  Instant retry_at = 0;           // The server takes no request before this.
  std::uint32_t ids_made = 0;

  // Of the input that is being handled.
  Instant now = 0;
  const char* source = "stream";
  std::uint32_t events = 0;

  EffectId last_effect = 0;
  std::vector<Effect> effects;
  std::vector<Transition> transitions;

  std::uint32_t count(ToolStatus status) const { return calls_in[static_cast<std::size_t>(status)]; }
};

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
