#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "base/json.hpp"
#include "base/time.hpp"
#include "events/status.hpp"

// What a stream can say, in terms that belong to no protocol. Decoders emit these, and core/thread applies them.
//
// An event only borrows its strings and values, so it must not outlive the call that it is passed to. An `opaque`
// object holds the protocol's own fields, such as a signature. The reducer merges it into the part without reading it,
// and the encoder sends it back.
namespace runglass {

// Where a part belongs. A protocol may split a turn into several messages, but it shows as one assistant message. The
// id is recorded so that the encoder can split it again.
struct Place {
  std::string_view message_id{};
  std::string_view subagent_id{};
  Role role = Role::assistant;
};

// The first event of a response, which a replay repeats. In history, it begins an assistant message of its own.
struct RunStarted {
  std::string_view run_id{};
  std::string_view message_id{};
  // If the run has already finished, this start reopens it, and does not begin another.
  bool merges = false;
};
struct RunQueued {
  std::string_view run_id{};
};
struct RunFinished {
  enum class Ending : std::uint8_t {
    whole,
    doubtful,  // At a length limit, or for a reason that is not known. The text stands, but no call may run.
    cut_short  // The provider broke the answer off.
  };
  std::string_view reason{};
  // The ids of the unanswered calls that the page must answer. The server will answer any others. If absent, all are
  // the page's.
  const Json& page_calls = Json::none();
  // The names of the checks that must have passed for the run to be done.
  const Json& required_checks = Json::none();
  bool continues = false;  // The model only paused, and goes on with another request.
  Ending ending = Ending::whole;
};
struct RunCancelled {};
struct RunFailed {
  std::string_view code{};
  std::string_view message{};
  bool recoverable = true;
  bool server_live = false;  // The failure is the page's own, so the server may still be at work.
};
// The stream says that nothing follows, as `[DONE]` does. That finishes the run, unless a part is still open.
struct StreamClosed {};

struct TraceIdentified {
  std::string_view id{};
};
struct MetadataMerged {
  const Json& metadata;
  bool deep = true;
};
// Adds to the message's totals.
struct UsageAdded {
  double input_tokens = 0;
  double output_tokens = 0;
  double usd = 0;
};
// Another call of the model begins within the turn.
struct StepStarted {
  const Json& opaque = Json::none();
};
// In history, the model was asked at this point to go on with its answer.
struct ContinueAsked {};
// The server's thread does not keep these messages, which its stream has sent. They were steps on the way.
struct MessagesDropped {
  const Json& ids;
};
// The server is trying the current step again, and takes back what it had sent of it.
struct StepReset {};
struct PhaseChanged {
  std::string_view name{};
  const Json& checks = Json::none();
};
struct ActivityChanged {
  std::string_view text{};
};
struct ArtifactCreated {
  std::string_view reference{};
};
struct CheckFinished {
  std::string_view name{};
  bool passed = false;
};

struct TextStarted {
  PartKind kind = PartKind::text;
  std::string_view id{};
  Place place{};
  bool continues = false;  // If the last part has this id, it opens again.
  // An earlier response may have started this text, so finding it open is not out of order.
  bool may_be_open = false;
};
struct TextDelta {
  PartKind kind = PartKind::text;
  std::string_view id{};
  std::string_view text{};
  bool replaces = false;  // The text is the part's whole text.
};
struct TextEnded {
  PartKind kind = PartKind::text;
  std::string_view id{};
  bool cut_off = false;
  bool unsettled = false;   // In history, it carried the note that work after it may have happened.
  std::string_view news{};  // In history, the news of earlier calls that followed it.
};
struct CitationAdded {
  std::string_view text_id{};
  const Json& citation;  // As the snapshot has it.
};

struct ToolStarted {
  std::string_view id{};
  std::string_view name{};
  Place place{};
  std::string_view title{};
  bool on_server = false;   // The server runs it, whatever the page has registered.
  bool only_reads = false;  // A provider's own search or fetch.
  bool text_input = false;
  // The stream sent no start, only an event that implies one. The call is made unless this step already has it.
  bool implied = false;
  bool renames = false;  // More of the name has come, for a call whose arguments are still to end.
};
struct ToolInputDelta {
  std::string_view id{};
  std::string_view text{};
  bool replaces = false;
};
struct ToolInputEnded {
  std::string_view id{};
  const Json& input = Json::none();  // Absent where the deltas give it.
};
// The provider took the call back before it could run, and does not want it in later requests.
struct ToolAbandoned {
  std::string_view id{};
};
struct ToolResult {
  std::string_view id{};
  // `running` for a preliminary output.
  ToolStatus status = ToolStatus::completed;
  const Json& output = Json::none();
  std::string_view error{};
  // The protocol reports a denial as an ordinary result. So for a call that was declined, this is no sign that it ran.
  bool may_echo_denial = false;
  bool unflagged = false;       // The format has no way to mark a result as an error.
  std::string_view spelling{};  // The text that the output was parsed from.
};
struct ApprovalRequested {
  std::string_view id{};
  std::string_view call_id{};  // With no such call, it gets a card of its own, of this name and input.
  std::string_view name{};
  const Json& input = Json::none();
  const Json& details = Json::none();  // `prompt`, `responseSchema` and `scope`, as the snapshot has them.
  const Json& opaque = Json::none();
  Instant expires_at = never;
  bool wants_input = false;  // A question, answered by `respond`.
  bool editable = false;
  bool automatic = false;  // The server answers it itself.
};
struct ApprovalResolved {
  std::string_view id{};
  bool approved = false;
  std::string_view reason{};
  const Json& opaque = Json::none();  // For the call.
};

// A source, file, data, sub-agent or opaque part. One of the same kind and id takes the new fields in place, but a
// source that they contradict stays, and a new one is added.
struct PartAdded {
  PartKind kind = PartKind::data;
  std::string_view id{};
  const Json& fields = Json::none();  // As the snapshot has them.
  const Json& opaque = Json::none();
  Place place{};
  // If the part exists already, it stays as it is.
  bool keeps_earlier = false;
  // If the part does not exist, it is not made.
  bool only_updates = false;
};
// Adds a protocol's own fields to the latest part of this kind and id. With `deep`, nested objects are merged too.
struct OpaqueAttached {
  PartKind kind = PartKind::text;
  std::string_view id{};
  const Json& opaque;
  bool deep = false;
};
struct DataPatched {
  std::string_view id{};
  const Json& patch;
};
// Data that is handed to the page, and does not become part of the conversation.
struct TransientData {
  std::string_view name{};
  const Json& data;
};
struct StateReplaced {
  const Json& state;
};
struct StatePatched {
  const Json& patch;
};

// Whether events are held back until a missing one comes.
struct GapChanged {
  bool open = false;
};
// Something in the stream was unknown, unreadable or out of order.
struct Irregularity {
  enum class Kind : std::uint8_t {
    note,          // A diagnostic and no more.
    out_of_order,  // The meaning is plain, but `strict` fails the run.
    lost_content   // Something was skipped, and the message shows it.
  };
  Kind kind = Kind::note;
  std::string_view code{};
  std::string_view message{};
};

using Event =
    std::variant<TextDelta, ToolInputDelta, RunStarted, RunQueued, RunFinished, RunCancelled, RunFailed, StreamClosed,
                 TraceIdentified, MetadataMerged, UsageAdded, StepStarted, StepReset, PhaseChanged, ActivityChanged,
                 ArtifactCreated, CheckFinished, TextStarted, TextEnded, CitationAdded, ToolStarted, ToolInputEnded,
                 ToolAbandoned, ToolResult, ApprovalRequested, ApprovalResolved, PartAdded, OpaqueAttached, DataPatched,
                 TransientData, StateReplaced, StatePatched, GapChanged, Irregularity, ContinueAsked, MessagesDropped>;

}  // namespace runglass
