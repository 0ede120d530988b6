#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory_budget.hpp"
#include "events/actions.hpp"
#include "events/effects.hpp"
#include "thread/config.hpp"
#include "thread/transitions.hpp"
#include "thread/tree.hpp"

namespace runglass {

enum class RequestKind : std::uint8_t { none, message, edit, regenerate, continuation, retry };

struct Failure {
  // What is known of the server's side of the run.
  enum class Server : std::uint8_t {
    unknown,  // It may still be at work.
    over,     // It has stopped, but may have done more than the page has seen.
    all_seen  // It refused the request, or its stream is whole.
  };

  std::string_view code{};
  std::string_view message{};
  bool recoverable = true;
  std::uint32_t http_status = 0;
  Instant retry_at = 0;
  Server server = Server::unknown;
};

// How the latest request stands with the server.
enum class Exchange : std::uint8_t {
  over,
  responding,  // Its response has not said that it is over.
  unattended   // The page expects no more of the response, but the server may still be at work.
};

// How the response began. One that was found live after a reload is `joined` until it shows which answer it writes.
enum class Opening : std::uint8_t { awaited, announced, joined, joined_at_start };

// One turn: from a user's message to the end of the answer, over any number of HTTP responses.
struct Run {
  RunStatus status = RunStatus::idle;
  StopStatus stop = StopStatus::none;
  Exchange exchange = Exchange::over;
  Opening opening = Opening::awaited;
  std::string id;  // Of the latest response.
  Message* answer = nullptr;
  RequestKind opened_by = RequestKind::none;
  RequestKind due = RequestKind::none;  // A request that has yet to go.
  Instant due_since = 0;
  Json extra_body;

  bool cancel_sent = false;
  bool owes_reply = false;  // A decision or a result has yet to reach the server.
  // Events may follow a finish. Until the stream closes or this time passes, page tools, replies and the queue wait.
  Instant more_expected_until = never;
  // After Stop, the stream is read for the server's word until this time.
  Instant listen_until = never;
  std::uint32_t automatic_steps = 0;
  std::uint32_t corrections = 0;  // How often the server has refused the turn's history as out of date.
  Json unseen_calls;              // Calls on another branch that the next request could repeat: each `{ id, name }`.

  Json error;    // The snapshot's `run.error`.
  Json details;  // The snapshot's `phase`, `activity`, `loading`, `lastArtifact` and `checks`.

  bool responding() const { return exchange == Exchange::responding; }
  bool server_live() const { return exchange != Exchange::over; }
  bool started() const { return opening == Opening::announced || opening == Opening::joined_at_start; }
  bool is_unplaced() const { return opening == Opening::joined || opening == Opening::joined_at_start; }

  void note_start() { opening = is_unplaced() ? Opening::joined_at_start : Opening::announced; }
  void note_server_done() { exchange = responding() ? Exchange::responding : Exchange::over; }
};

// A request that waits for the user to confirm it, because it could do something a second time.
struct Confirmation {
  using Request = std::variant<action::Retry, action::Regenerate, action::Edit>;

  Request request;
  std::string message_id;
  Json calls;  // The irreversible calls that it could repeat: each `{ id, name }`.
  bool unsettled = false;

  ActionType type() const {
    constexpr ActionType types[] = {ActionType::retry, ActionType::regenerate, ActionType::edit};
    return types[request.index()];
  }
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
  action::Send send;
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
  // When the run's own fields may last have changed. Most chunks only add text and leave this alone, which spares a
  // view from describing the run on every frame.
  Revision run_revised = 1;
  ConnectionStatus connection = ConnectionStatus::idle;
  bool gap = false;          // An event is missing, and later ones are held back until it comes.
  bool hang_up = false;      // Asks the connection to close.
  bool importing = false;    // Events are building history, and not a live run.
  bool saves_first = false;  // The page stores the thread, and holds back what must not happen twice until it has.
  // By the page's routes or, for the run in hand, by the protocol's own.
  bool can_cancel = false;
  bool can_resume = false;

  MemoryBudget memory;

  Json shared;
  PatchLog shared_log;
  std::vector<QueuedMessage> queue;
  Revision queue_revised = 1;  // When an entry last changed or left.
  Revision queue_grown = 0;    // When one was last added, which a view can send by itself.
  std::optional<Confirmation> confirmation;
  Json allowed_tools;  // True by the name of each tool that the user has allowed for this conversation.
  Json diagnostics = Json::array();
  PatchLog diagnostics_log;  // Patches to the latest diagnostics, which are all that a view shows.

  std::vector<Part*> open_calls;                                       // May still hold some that have ended.
  std::array<std::uint32_t, std::size(tool_status_names)> calls_in{};  // How many calls have each status.
  std::vector<Part*> questions;      // The server's approvals whose answer it has not received.
  std::vector<Part*> awaited_calls;  // Those with an effect that has had no reply.
  std::vector<UnsettledRun> unsettled;
  Part* last_streamed = nullptr;  // Saves looking up the part for each delta.
  std::uint32_t responses = 0;    // Goes up when the turn moves on, and so disowns any stream that is still open.
  Instant retry_at = 0;           // The server takes no request before this.
  std::uint32_t ids_made = 0;

  // The time and the source of the input in hand, and how many events all streams have brought.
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
// The time to note for what happens now. History that is being read happened at some other time.
inline Instant time_stamp(const State& state) { return state.importing ? 0 : wall_clock(state); }
void set_time(State& state, Instant page_clock);

// Each logs the change, and says whether the status is now the trigger's.
bool advance(State& state, RunTrigger trigger);
bool advance(State& state, Part& call, ToolTrigger trigger);

void diagnose(State& state, std::string_view code, std::string_view message);
EffectId emit(State& state, Effect::Task task);
void abort_effect(State& state, EffectId id);
std::string make_id(State& state);

// Whether the agent is at work, as against resting or waiting for the user.
constexpr bool is_working(const Run& run) { return is_active(run.status) && !waits_for_user(run.status); }

}  // namespace runglass
