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
  // What the user's standing approval of the tool did for this call.
  enum class Allowance : std::uint8_t { none, used, passed_over };

  Asker asker = Asker::nobody;
  Decision decision = Decision::none;
  Delivery delivery = Delivery::unsent;
  Allowance allowance = Allowance::none;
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

// How far a call's arguments have come. A gap is an event that was lost while they arrived.
enum class Arguments : std::uint8_t { arriving, arriving_with_gap, complete, complete_with_gap };

// Who carries a call out. If that is still open when the response ends, the user is asked for the result.
enum class Runner : std::uint8_t { open, page, server };

// What the call's status rests on.
enum class Evidence : std::uint8_t {
  reported,    // What the stream, the backend or the tool has said, or is still expected to.
  lacking,     // Nobody could say what became of it, so the user is asked to check.
  not_needed,  // Nobody could say, but it only reads, so it counts as cancelled.
  users_word
};

// How the page came to have a card for the call.
enum class Origin : std::uint8_t {
  stream,
  cancel_reply,   // The stream is behind that reply, and may yet announce it.
  before_replay,  // It had an effect, and stays unless the replay that took over its answer announces it.
  card_only       // Requests leave it out: an approval with no call behind it, or a call that was taken back.
};

struct ToolCall {
  std::string shown_id;
  std::string name;
  std::string run_id;  // The run in which it executes.
  ToolStatus status = ToolStatus::input_streaming;
  Risk risk = Risk::irreversible;
  Arguments arguments = Arguments::arriving;
  Runner runner = Runner::open;
  Evidence evidence = Evidence::reported;
  Origin origin = Origin::stream;
  Undo undo = Undo::none;
  PartialJson input;
  Json output;
  std::string error;
  Json told;  // What the model was told in place of the tool's own result. See thread/told.hpp.
  Approval approval;
  Inquiry inquiry;
  EffectId effect = 0;  // The run, check, undo or look-up that has had no reply.
  EffectType effect_type = EffectType::run_tool;
  EffectId held_by = 0;      // The effect that would start it, which waits for the thread to be saved.
  bool text_input = false;   // Its arguments are meant to be text, not JSON.
  bool ready = false;        // The page has yet to check it, ask about it or start it.
  bool preliminary = false;  // The output is progress, not the result.
  bool repeated = false;     // The stream is sending it a second time.

  bool input_complete() const { return arguments == Arguments::complete || arguments == Arguments::complete_with_gap; }
  bool input_damaged() const {
    return arguments == Arguments::arriving_with_gap || arguments == Arguments::complete_with_gap;
  }
  bool on_page() const { return runner == Runner::page; }
  bool on_server() const { return runner == Runner::server; }
  bool outcome_unknown() const { return evidence == Evidence::lacking; }
  bool abandoned() const { return evidence == Evidence::not_needed; }
  bool resolved_by_user() const { return evidence == Evidence::users_word; }
  bool card_only() const { return origin == Origin::card_only; }
  bool awaits(EffectType type) const { return effect != 0 && effect_type == type; }

  void end_arguments() { arguments = input_damaged() ? Arguments::complete_with_gap : Arguments::complete; }
  // The server has taken it on, unless it is one of the page's own tools.
  void leave_to_server() { runner = on_page() ? Runner::page : Runner::server; }
  // Whatever its name, the page will not run this call.
  void take_from_page() { runner = on_page() ? Runner::open : runner; }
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
  // Of a call or of reasoning, on the page's clock. Zero where it is not known, as in history.
  Instant started_at = 0;
  Instant ended_at = 0;

  std::string text;
  std::string held;  // Text that came after Stop. It shows only if the run turns out to have finished.
  std::uint32_t rewrites = 0;
  bool open = false;
  bool cut_off = false;
  bool unsettled = false;  // The model is told that work after this text may have happened.
  bool left_out = false;   // It shows, but no request carries it.
  bool continued = false;  // After it, the model was asked to go on.
  std::string news;        // The model reads this after the text: a line for each call whose outcome has changed.
  Key news_for = 0;        // In a prompt, the one answer whose requests carry this part.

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
  bool stop_confirmed = false;  // A Stop ended it, and nothing can have gone on unseen after that.
  Instant created_at = 0;       // On the page's clock. Zero for history, which does not say.
  Json error;                   // Why it broke off. The run forgets that once another branch is shown.
  Json feedback;
  EffectId feedback_effect = 0;

  const std::string& wire_id() const { return server_id.empty() ? id : server_id; }
};

// Whether the page added the part to the user's message.
inline bool is_context(const Part& part) { return part.fields["context"].present(); }

// Whether the server refused the request that brought this file, so that later ones go without it.
inline bool is_left_out(const Part& part) { return part.fields["notSent"].is_true(); }

inline bool may_have_run(const ToolCall& call) {
  return call.status == ToolStatus::running || call.status == ToolStatus::cancelling ||
         call.status == ToolStatus::completed || call.status == ToolStatus::failed;
}

// As a confirmation lists it.
inline Json named_call(const ToolCall& call) { return Json().set("id", call.shown_id).set("name", call.name); }

inline bool has_whole_input(const ToolCall& call) {
  return call.input_complete() && (call.text_input || !call.input.is_text());
}

// Whether the model is to read a note after the part's text.
inline bool has_note(const Part& part) { return part.unsettled || !part.news.empty(); }

// Whether requests carry the call. Half a call that never ran is left out.
inline bool is_sent(const ToolCall& call) {
  return !call.card_only() && (has_whole_input(call) || call.status != ToolStatus::cancelled || call.told.present());
}

bool is_shown(const Part& part);
bool is_shown(const Message& message);
// Whether the message is `last` or comes before it, so that a request for `last` carries it.
bool leads_to(const Message& message, const Message* last);

}  // namespace runglass
