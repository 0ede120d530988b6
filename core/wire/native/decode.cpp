#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "wire/incoming.hpp"
#include "wire/native/native.hpp"
#include "wire/outgoing.hpp"

namespace runglass {
namespace {

enum class Type : std::uint8_t {
  token,
  status,
  tool,
  tool_started,
  tool_finished,
  citation,
  artifact_created,
  approval_required,
  approval_resolved,
  check_finished,
  phase_started,
  cost,
  run_queued,
  done,
  run_completed,
  run_cancelled,
  error,
  run_failed,
  other
};
constexpr const char* type_names[] = {"token",
                                      "status",
                                      "tool",
                                      "tool_started",
                                      "tool_finished",
                                      "citation",
                                      "artifact_created",
                                      "approval_required",
                                      "approval_resolved",
                                      "check_finished",
                                      "phase_started",
                                      "cost",
                                      "run_queued",
                                      "done",
                                      "run_completed",
                                      "run_cancelled",
                                      "error",
                                      "run_failed"};

// The field without which an event of this type means nothing.
const char* needed_field(Type type) {
  switch (type) {
    case Type::token:
    case Type::status: return "text";
    case Type::tool: return "name";
    case Type::tool_started: return "operation";
    case Type::tool_finished: return "outcome";
    case Type::citation: return "id";
    case Type::artifact_created: return "artifactRef";
    case Type::approval_required:
    case Type::approval_resolved: return "approvalId";
    case Type::check_finished: return "checkRef";
    case Type::phase_started: return "phase";
    case Type::cost:
    case Type::run_queued:
    case Type::done:
    case Type::run_completed:
    case Type::run_cancelled:
    case Type::error:
    case Type::run_failed:
    case Type::other: break;
  }
  return "type";
}

std::uint64_t call_key(std::string_view id) { return hash_of(id, 1); }

}  // namespace

void Native::configure(const Config& config, const Json& options) {
  event_types_ = options["eventTypes"];
  limits_ = config.limits;
  if (const Json& last = options["messages"].back(); last.is("role", "assistant")) saved_ = last;
}

void Native::begin_response(RequestKind kind) {
  continues_ = kind == RequestKind::continuation || (kind == RequestKind::none && continues_);
  unrequested_ = kind == RequestKind::none;
  started_ = joining_ = skipping_ = false;
  opening_ = Opening::response;
  response_start_ = 0;
  calls_before_ = calls_;
  asked_before_ = continues_ ? asked_ : 0;
  if (kind != RequestKind::continuation) prose_.forget();
  if (continues_) return;
  past_runs_.clear();
  run_id_.clear();
  restart();
}

void Native::begin_body(bool /*sent_cursor*/) {
  opening_ = run_start_ == 0 && unrequested_ ? Opening::reloaded : Opening::reconnect;
}

void Native::restart() {
  ordering_.restart();
  seen_.clear();
  context_ = {};
  last_event_id_.clear();
  run_start_ = 0;
  started_ = false;
}

// While events wait for a missing one, resuming after the last would skip it. With no cursor, the server replays.
std::string_view Native::cursor(std::string_view last_event_id) const {
  if (ordering_.held() > 0) return {};
  return last_event_id.empty() ? last_event_id_ : last_event_id;
}

void Native::decode(std::string_view name, const Json& data, EventSink& sink) {
  if (!name.empty() && !data["type"].present()) return decode({}, Json(data).set("type", name), sink);
  const std::size_t held = ordering_.held();
  const bool receipt = continues_ && opening_ == Opening::response && !data["type"].present();
  if (receipt || !follow_run(data.string("runId"))) return;
  if (opening_ != Opening::none) read_opening(data);
  if (skipping_) {
    skipping_ = hash_of(data.string("approvalId")) != asked_before_;
    return;
  }
  if (ordering_.admit(data)) read(data, sink);
  for (Json event; ordering_.held() > 0 && (event = ordering_.release()).present();) read(event, sink);
  if ((held > 0) != (ordering_.held() > 0)) sink.emit(GapChanged{held == 0});
  if (ordering_.held() > limits_.reorder_events || ordering_.held_bytes() > limits_.event_bytes) {
    sink.emit(
        RunFailed{.code = "too_many_held_events",
                  .message = "More waits for a missing event than limits.reorderEvents or limits.eventBytes allows.",
                  .recoverable = false,
                  .server_live = true});
  }
}

// Switches to the event's run if that is new. False if it is an earlier run, whose late event is dropped.
bool Native::follow_run(std::string_view run_id) {
  if (run_id.empty() || run_id == run_id_) return true;
  if (past_runs_[hash_of(run_id)]++ > 0) return false;
  if (!run_id_.empty()) restart();
  run_id_ = run_id;
  return true;
}

// A body may go on where the last one ended, replay the run, or number its own events from 1.
void Native::read_opening(const Json& event) {
  const std::uint64_t hash = hash_of(event.dump());
  const std::uint32_t sequence = event["sequence"].count();
  if (opening_ == Opening::reloaded) {
    joining_ = sequence != 1;
    if (sequence > 1) ordering_.restart(sequence);
  } else if (opening_ == Opening::response) {
    if (sequence == 1 && hash != run_start_ && seen_[hash_of(event["eventId"].text())] == 0) restart();
  } else if ((hash == response_start_ || hash == run_start_) && sequence == 0 && !event["eventId"].present()) {
    skipping_ = hash != response_start_ && asked_before_ != 0;
    started_ = false;
    prose_.forget();
    calls_ = calls_before_;
  }
  if (run_start_ == 0) run_start_ = hash;
  if (response_start_ == 0 && !skipping_) response_start_ = hash;
  opening_ = Opening::none;
}

void Native::read(const Json& event, EventSink& sink) {
  // The run's first event may have arrived after a later one, which `read_opening` then took for the first.
  if (!started_ && event["sequence"].count() == 1) run_start_ = hash_of(event.dump());
  if (const Json& id = event["eventId"]; id.has_value()) {
    last_event_id_ = id.is_string() ? id.string() : id.text();
    if (!last_event_id_.empty() && seen_[hash_of(last_event_id_)]++ > 0) return;
  }
  const std::string_view name = event.string("type");
  const Type type = named(type_names, name, Type::other);
  const Json& needed = event[needed_field(type)];
  if (!needed.is_string() && (type != Type::citation || !needed.is_number())) return sink.malformed(name);
  const std::string_view text = needed.string();
  if (type == Type::other &&
      std::ranges::none_of(event_types_, [name](const Json& known) { return known.string() == name; })) {
    return sink.unknown(name);
  }
  if (joining_ && type != Type::status && type != Type::phase_started) join(type == Type::token, event, sink);
  // The answer to a decision may take over from the stream in the middle of a text.
  const bool takes_up_text = !started_ && continues_ && !unrequested_ && prose_.is_open(PartKind::text);
  if (!started_ || event.size() > 2) read_context(type == Type::run_queued, event, sink);
  if (takes_up_text) sink.emit(TextStarted{.kind = PartKind::text, .may_be_open = true});
  if (type == Type::token) return prose_.add(sink, PartKind::text, text);

  switch (type) {
    case Type::status: return sink.emit(ActivityChanged{text});
    case Type::phase_started: return sink.emit(PhaseChanged{text, event["checks"]});
    case Type::tool:
    case Type::tool_started: return read_call(type == Type::tool, event, sink);
    case Type::tool_finished: {
      const ToolStatus status = text == "failed"      ? ToolStatus::failed
                                : text == "cancelled" ? ToolStatus::cancelled
                                                      : ToolStatus::completed;
      if (status == ToolStatus::completed && text != "succeeded") return sink.malformed(name);
      const std::string_view id = event.string("correlationId");
      const Json& output = event["output"];
      const std::string_view error = error_message(event["error"].has_value() ? event : output);
      return sink.emit(ToolResult{id.empty() ? last_call_id_ : id, status, output, error});
    }
    case Type::citation:
      return sink.emit(
          PartAdded{PartKind::source, needed.text(), event.pick({"title", "url", "passage"}).set("id", needed.text())});
    case Type::cost:
      return sink.emit(
          UsageAdded{event["inputTokens"].number(), event["outputTokens"].number(), event["usd"].number()});
    case Type::artifact_created: return sink.emit(ArtifactCreated{text});
    case Type::approval_required: return read_approval(event, sink);
    case Type::approval_resolved:
      if (!event.is("decision", "approved") && !event.is("decision", "denied")) return sink.malformed(name);
      return sink.emit(ApprovalResolved{text, event.is("decision", "approved")});
    case Type::check_finished: return sink.emit(CheckFinished{text, event.is("outcome", "passed")});
    case Type::run_queued: return sink.emit(RunQueued{run_id_});
    case Type::done:
    case Type::run_completed: prose_.end(sink); return sink.emit(RunFinished{.required_checks = event["checkRefs"]});
    case Type::run_cancelled: return sink.emit(RunCancelled{});
    case Type::error:
    case Type::run_failed:
      return sink.emit(RunFailed{event.string("errorCode"), first_string(event, {"message", "summary"}),
                                 !event["recoverable"].is_false()});
    case Type::token: return;  // It was read above, as most events are tokens.
    case Type::other: return sink.emit(PartAdded{PartKind::data, {}, Json().set("name", name).set("data", event)});
  }
}

// With no numbers to go by, a replay is known by beginning as the saved answer does.
bool Native::repeats_saved(bool token, const Json& event) const {
  std::string_view saved = saved_.string("content");
  take_marks(saved);
  const std::string_view text = event.string("text");
  if (token) return !saved.empty() && (saved.starts_with(text) || text.starts_with(saved));
  const Json& call = saved_["toolCalls"].at(0);
  const std::string_view name = first_string(event, {"operation", "name"});
  if (name.empty()) return event.is("type", "run_queued");
  return name == call.string("name") && (!event["correlationId"].present() || event["correlationId"] == call["id"]);
}

// The first content after a reload shows whether the stream goes on from where the saved answer ends.
void Native::join(bool token, const Json& event, EventSink& sink) {
  joining_ = false;
  std::string_view content = saved_.string("content");
  const bool was_cut = take_marks(content).cut_off;
  const std::string_view id = (event["messageId"].present() ? event : context_).string("messageId");
  const bool same_answer = id.empty() ? was_cut : id == saved_.string("id");
  if (event["sequence"].present() || (same_answer && !repeats_saved(token, event))) {
    if (token || !content.empty()) prose_.assume_open();
    sink.emit(TextDelta{});  // Text with no start takes up the saved answer as it stands.
  }
  if (started_) sink.emit(RunStarted{run_id_, id, true});
}

void Native::read_context(bool queued, const Json& event, EventSink& sink) {
  const auto changes = [&](const char* key) {
    const std::string_view value = event.string(key);
    return !value.empty() && value != context_.string(key) && context_.set(key, value).present();
  };
  if (changes("traceId") || !started_) sink.emit(TraceIdentified{event.string("traceId")});
  if (queued) return;
  if (const bool run_named = changes("runId"); changes("messageId") || run_named || !started_) {
    // The message's id would make the reducer take this for a replay or a continuation, which `join` has yet to decide.
    const std::string_view id = joining_ ? std::string_view() : event.string("messageId");
    sink.emit(RunStarted{run_id_, id, std::exchange(started_, true) || continues_});
  }
  if (changes("phase")) sink.emit(PhaseChanged{event.string("phase")});
  if (changes("summary")) sink.emit(ActivityChanged{event.string("summary")});
}

void Native::read_call(bool whole, const Json& event, EventSink& sink) {
  last_call_id_ = event.string("correlationId");
  if (last_call_id_.empty()) last_call_id_ = concat({"call-", std::to_string(++calls_)});
  seen_[call_key(last_call_id_)] = 1;
  prose_.end(sink);
  emit_call(sink, {.id = last_call_id_, .name = event.string(whole ? "name" : "operation"), .on_server = true},
            event["input"], false);
  if (whole) sink.emit(ToolResult{last_call_id_, ToolStatus::completed, event["output"]});
}

void Native::read_approval(const Json& event, EventSink& sink) {
  const std::string_view call_id = event.string("correlationId");
  continues_ = true;
  asked_ = hash_of(event.string("approvalId"));
  prose_.end(sink);
  sink.emit(ApprovalRequested{.id = event.string("approvalId"),
                              .call_id = seen_[call_key(call_id)] == 0 ? std::string_view() : call_id,
                              .name = event.string("operation"),
                              .input = event["input"],
                              .details = event.pick({"scope"}).set_if_any("prompt", event.string("summary")),
                              .expires_at = parse_instant(event.string("expiresAt"))});
}

}  // namespace runglass
