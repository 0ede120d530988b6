#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

// Where a decoder puts what it reads.
class EventSink {
 public:
  virtual void emit(const Event& event) = 0;
  // Not inlined, so that the code that builds the variant exists once for each kind of event, and not at every call.
  template <typename Kind>
  [[gnu::noinline]] void emit(const Kind& event) {
    emit(Event(event));
  }
  // Takes the server's copy of the conversation, in the format of `read_history`. With `prune`, the server's list is
  // complete, so what it lacks may be removed.
  virtual void merge_history(const Json& messages, bool prune) = 0;

  void unknown(std::string_view type);
  // An event that lacks what it needs, and is skipped.
  void malformed(std::string_view type);
  // Something in an event is of no known kind, and is skipped.
  void unknown_content(std::string_view kind);
  // An event breaks its protocol's schema, but can be read.
  void invalid(std::string_view type, const char* field);
  // The meaning is plain although the order is wrong.
  void out_of_order(const char* what, std::string_view id);

 protected:
  ~EventSink() = default;
};

struct Request {
  Json body;
  std::string path{};  // Relative to the session's URL.
  // Further bodies to post to the same path first. Their answers are not read.
  Json side_bodies{};
  // See `effect::Fetch::merge`.
  Json merge{};
};

// A request that a protocol itself defines, if it has one.
using OwnRequest = std::optional<effect::Call>;

// One wire protocol: it decodes a stream into events, and encodes the conversation as the next request.
// A decoder that keeps state resets it at the first event of a response, since a replay starts over.
class Protocol {
 public:
  Protocol() = default;
  Protocol(const Protocol&) = delete;
  Protocol& operator=(const Protocol&) = delete;
  virtual ~Protocol() = default;

  // What the reducer must know of the protocol.
  struct Traits {
    // Approvals are asked for by the app's own server, whose ledger can say if a call ran, and not by a provider.
    bool app_asks_approvals = false;
    bool live_approvals = false;  // The run stays live while it waits, and each decision is posted by itself.
    // Requests name their run even if the page has no cancel, look-up or resume route.
    bool always_sends_run_ids = false;
    // The server holds the history, and a request carries only changes to it.
    bool server_keeps_thread = false;
    bool adds_to_answers = false;  // A request may end with a finished answer, and the response then adds to it.
    bool ends_are_final = false;
    const char* file_types = "";  // As JSON. See `Config`.
  };
  virtual Traits traits() const { return {}; }
  // `options` are the session's, some of which are for one protocol alone.
  virtual void configure(const Config& /*config*/, const Json& /*options*/) {}
  // A new response begins. It is not called for a reconnect. `kind` is none if this page did not ask for it.
  virtual void begin_response(RequestKind /*kind*/) {}
  // The next bytes go on with the response after a reconnect, or replay it.
  virtual void begin_body(bool /*sent_cursor*/) {}
  // What a reconnect sends as `Last-Event-ID`.
  virtual std::string_view cursor(std::string_view last_event_id) const { return last_event_id; }
  // Takes the headers of a successful response, with their names in lower case.
  virtual void read_headers(const Json& /*headers*/) {}
  // `name` is the server-sent event's, if it has one.
  virtual void decode(std::string_view name, const Json& data, EventSink& sink) = 0;
  // The stream has sent `[DONE]`.
  virtual void close(EventSink& /*sink*/) {}
  virtual void end_of_body(EventSink& /*sink*/) {}

  virtual void read_history(const Json& messages, EventSink& sink) const = 0;
  virtual Request encode(const State& state) const = 0;

  // For a server that keeps the thread: the request that must read it before the due one can be encoded, if any.
  virtual OwnRequest thread_request(const State& /*state*/) const { return {}; }
  // Takes the answer to that request, which is absent if the thread could not be read.
  // Gives the messages in it, in the form that `read_history` takes.
  virtual const Json& read_thread(const Json& /*answer*/) { return Json::none(); }
  // The request did not go after all, so the next one has to read the thread again.
  virtual void forget_thread() {}

  // Requests that the protocol itself defines for the live run.
  virtual OwnRequest cancel_request() const { return {}; }
  virtual OwnRequest resume_request() const { return {}; }
  // Asked when the stream ends without its final event.
  virtual OwnRequest status_request() const { return {}; }
  // Whether a successful answer to `cancel_request` says that the run was stopped.
  virtual bool confirms_stop(const Json& /*answer*/) const { return false; }
  virtual void read_status(const Json& /*answer*/, EventSink& /*sink*/) {}
};

// A slash, and the text percent-encoded.
std::string path_segment(std::string_view text);

// Null for a name that is not a protocol's.
std::unique_ptr<Protocol> make_protocol(std::string_view name);
// The names of those that this build has.
std::vector<const char*> built_protocols();

}  // namespace runglass
