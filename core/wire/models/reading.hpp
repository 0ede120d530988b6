#pragma once

#include <string>
#include <string_view>

#include "thread/model_words.hpp"
#include "wire/incoming.hpp"
#include "wire/protocol.hpp"

// What the model providers' formats, and those built on them, have in common on the way in.
namespace runglass {

// Emits the start and the end of a text or of reasoning, for protocols that send neither. The part stays open until
// something else comes.
class Prose {
 public:
  void begin(EventSink& sink, PartKind kind, std::string_view id = {}, const Place& place = {});
  // Begins a part unless the open one is of this kind.
  void add(EventSink& sink, PartKind kind, std::string_view text, std::string_view id = {});
  void end(EventSink& sink);
  void forget() { open_ = false; }
  // Treats a text as open without emitting a start, because that came before a reload.
  void assume_open() { open_ = true; }
  bool is_open(PartKind kind) const { return open_ && kind == kind_; }

  // The text is from stored history, so it may end with the marks of thread/model_words.hpp, which are taken off.
  bool from_history = false;

 private:
  PartKind kind_ = PartKind::text;
  std::string id_;
  bool open_ = false;
  TextMarks marks_;
  std::string news_;  // Outlives the text that `marks_` points into.
};

// Texts that the wire addresses by id, so that several may be open.
class AddressedTexts {
 public:
  void write(EventSink& sink, const TextDelta& delta, std::string_view message_id = {});
  // Ends the open texts whose id starts with the prefix.
  void end(EventSink& sink, std::string_view prefix = {});
  void forget();

 private:
  Json open_[2];  // For text and for reasoning: whether each that has begun is open, by id.
};

// A provider's API, where one response is one call of the model.
class ModelProtocol : public Protocol {
 public:
  void begin_response(RequestKind kind) override;
  void begin_body(bool sent_cursor) override;

 protected:
  // Emits the start of a response. False if the event only repeats the start of the current one.
  bool start(std::string_view id, EventSink& sink);
  // Takes the response's totals so far, either of which may be absent, and emits what they have grown by.
  void count_usage(const Json& input_tokens, const Json& output_tokens, EventSink& sink);
  void finish(const RunFinished& ending, EventSink& sink);

  Prose prose_;
  std::string response_id_;
  Json slots_ = Json::object();  // What is known of each call or block, by its index on the wire.
  bool started_ = false;
  bool finished_ = false;
  // The reconnect had no event id to send, so a second start is a replay and not out of order.
  bool may_replay_ = false;

 private:
  Usage counted_;
};

void emit_error(const Json& error, EventSink& sink);
void emit_source(std::string_view url, std::string_view title, EventSink& sink);
// `span` has the citation's `start` and `end`, where the annotation does not.
void emit_citation(std::string_view text_id, const Json& annotation, EventSink& sink, const Json& span = Json::none());
void emit_opaque(std::string_view id, const Json& opaque, EventSink& sink);
// Whether a provider's own tool of this name only searches or fetches.
bool only_reads(std::string_view hosted_tool);

// The message's own id, or one made of its place in the list.
std::string id_in_history(const Json& messages, const Json& message);
// A user's or system message: a text, or blocks of text and files in any provider's format.
void read_prompt(std::string_view id, std::string_view role, const Json& content, EventSink& sink);

}  // namespace runglass
