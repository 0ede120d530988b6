#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/partial_json.hpp"
#include "base/time.hpp"
#include "events/effects.hpp"
#include "events/status.hpp"
#include "thread/patch_log.hpp"

// What a conversation is made of.
namespace runglass {

using Key = std::uint32_t;

struct Message;
struct Part;

// A message or a part, as views follow it.
struct Node {
  Key key = 0;
  bool is_message = false;
  std::vector<Part*> parts;  // A message has all of its parts, nested ones too; a sub-agent has its own.
  Revision revised = 0;
  Revision fields_revised = 0;
  Revision parts_revised = 0;
  Node* revised_before = nullptr;
  Node* revised_after = nullptr;
};

struct Approval {
  enum class Asker : std::uint8_t { nobody, page, server };
  // Withdrawn: closed with no answer, by a new message, a stop or its expiry.
  enum class Decision : std::uint8_t { none, approved, rejected, answered, withdrawn };
  enum class Delivery : std::uint8_t { unsent, posted, received };

  Asker asker = Asker::nobody;
  Decision decision = Decision::none;
  Delivery delivery = Delivery::unsent;
  bool editable = false;
  bool edited = false;  // The call's input is the user's.
  bool expired = false;
  bool withheld = false;  // This page closed the question, so only another device can have started the call.
  bool declined = false;  // The user said no, and the call ends `rejected` once the server says that it never ran.
  Instant expires_at = never;
  std::string id;
  std::string reason;
  Json requested_input;  // An edit that the protocol could not carry.
  Json details;
  Json opaque;
};

// Finding out what became of a call that was cut off.
struct Inquiry {
  Instant due = never;  // When to ask, or to give up on the question that is out.
  bool asking = false;
  bool awaited = false;       // A request waits for the answer.
  bool unauthorized = false;  // The last look-up got a 401, so another may succeed once the user has signed in.
  std::uint32_t attempts = 0;
  std::uint32_t failures = 0;
};

// Unknown: the page was closed while it ran.
enum class Undo : std::uint8_t { none, running, done, failed, unknown };
inline constexpr const char* undo_names[] = {"", "running", "done", "failed", "unknown"};

struct ToolCall {
  std::string shown_id;
  std::string name;
  std::string run_id;  // The run in which it executes.
  ToolStatus status = ToolStatus::input_streaming;
  Risk risk = Risk::irreversible;
  Undo undo = Undo::none;
  PartialJson input;
  Json output;
  std::string error;
  Approval approval;
  Inquiry inquiry;
  EffectId effect = 0;   // The page tool at work, or the check, undo or look-up that is out.
  EffectId held_by = 0;  // The effect that would start it, which waits for the thread to be saved.
  bool input_complete = false;
  bool input_damaged = false;  // An event was lost while the arguments arrived.
  bool text_input = false;     // Its arguments are meant to be text, not JSON.
  bool on_page = false;
  bool on_server = false;  // The server runs it, or holds it while the run waits.
  bool ready = false;      // The page has yet to check it, ask about it or start it.
  bool checking = false;   // The effect is the check of its input.
  bool preliminary = false;
  bool outcome_unknown = false;
  bool abandoned = false;  // A read that was cancelled with no word on whether it ran.
  bool resolved_by_user = false;
  bool card_only = false;    // History leaves it out: an approval with no call behind it, or one taken back.
  bool unannounced = false;  // Known from a cancel reply, which is ahead of the stream.
  bool repeated = false;     // The stream is sending it a second time.
};

struct Part : Node {
  PartKind kind = PartKind::text;
  Message* message = nullptr;  // Null once removed.
  Part* subagent = nullptr;
  std::string id;      // The server's.
  std::string origin;  // The protocol's message that it came in.
  std::uint32_t step = 0;
  std::uint32_t response = 0;  // Differs between parts that came in different HTTP responses.
  Json fields;                 // What the snapshot shows besides text and call.
  Json opaque;
  PatchLog data_log;

  std::string text;
  std::string held;  // Text that came after Stop. It shows only if the run turns out to have finished.
  std::uint32_t rewrites = 0;
  bool open = false;
  bool cut_off = false;
  bool unsettled = false;  // The model is told that work after this text may have happened.

  std::unique_ptr<ToolCall> call;
};

struct Usage {
  double input_tokens = 0;
  double output_tokens = 0;
  double usd = 0;
};

struct Message : Node {
  std::string id;         // Unique in the conversation.
  std::string server_id;  // As the server knows it. Empty until it names the message.
  Role role = Role::assistant;
  MessageStatus status = MessageStatus::done;
  Message* parent = nullptr;
  std::vector<Message*> children;
  Message* shown_child = nullptr;
  std::string trace_id;
  std::string finish_reason;
  Json metadata;
  Usage usage;
  std::uint32_t steps = 0;
  std::size_t text_size = 0;
  bool incomplete = false;
  Json feedback;
  EffectId feedback_effect = 0;

  const std::string& wire_id() const { return server_id.empty() ? id : server_id; }
};

// Whether the page added the part to the user's message.
inline bool is_context(const Part& part) { return part.fields["context"].present(); }

inline bool may_have_run(const ToolCall& call) {
  return call.status == ToolStatus::running || call.status == ToolStatus::cancelling ||
         call.status == ToolStatus::completed || call.status == ToolStatus::failed;
}

inline bool has_whole_input(const ToolCall& call) {
  return call.input_complete && (call.text_input || !call.input.is_text());
}

// Whether requests carry the call. Half a call that never ran is left out.
inline bool is_sent(const ToolCall& call) {
  return !call.card_only && (has_whole_input(call) || call.status != ToolStatus::cancelled);
}

bool is_shown(const Part& part);
bool is_shown(const Message& message);
// Whether the message is `last` or comes before it, so that a request for `last` carries it.
bool leads_to(const Message& message, const Message* last);

}  // namespace runglass
