#pragma once

#include <map>

#include "wire/models/reading.hpp"

namespace runglass {

// The streams of a LangGraph server, which keeps the thread itself.
class LangGraph final : public Protocol {
 public:
  Traits traits() const override { return {.server_keeps_thread = true}; }
  void configure(const Config& config, const Json& options) override;
  void begin_response(RequestKind kind) override;
  void read_headers(const Json& headers) override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

  OwnRequest thread_request(const State& state) const override;
  const Json& read_thread(const Json& answer) override;
  void forget_thread() override { asked_ = false; }
  OwnRequest cancel_request() const override { return run_request("POST", "/cancel?wait=1&action=interrupt"); }
  OwnRequest resume_request() const override { return run_request("GET", "/stream"); }
  OwnRequest status_request() const override;
  // The request waits until the run has ended.
  bool confirms_stop(const Json& /*answer*/) const override { return true; }
  void read_status(const Json& answer, EventSink& sink) override;

 private:
  // How much of a message an event has: the next piece, all of it so far, or the finished message.
  enum class Form : std::uint8_t { delta, so_far, whole };

  OwnRequest run_request(const char* method, const char* path) const;
  void restart();
  void read_message(const Json& message, Form form, EventSink& sink);
  void read_call(std::string_view message_id, const Json& call, Form form, EventSink& sink);
  void note_finish_reason(const Json& message);
  void read_values(const Json& values, EventSink& sink);
  void read_last_state(const Json& thread, EventSink& sink);
  void drop_unkept(EventSink& sink);
  void note_stored(const Json& messages);
  void end_messages(EventSink& sink);
  void end_run(std::string_view status, EventSink& sink);
  // In interrupts.cpp.
  void read_interrupts(const Json& interrupts, EventSink& sink);
  void read_interrupt(const Json& interrupt, EventSink& sink);
  std::string claim_call(const Json& wanted);

  std::string thread_path_;
  std::string run_id_;
  std::string finish_reason_;  // Of the model's latest message.
  Json offered_;               // The page's tools, by name.
  Json stored_;                // The ids of the messages that the thread is known to hold.
  // The ids of the messages that this run has streamed. They are added to `stored_` if it succeeds.
  Json passing_;
  AddressedTexts texts_;
  // The messages and interrupts that have come, by hash, since each stream mode sends them again.
  std::map<std::uint64_t, std::uint64_t> seen_;
  // The calls that have no result yet, by id. Absent if the thread could not be read.
  Json calls_;
  Json page_calls_;      // Once the graph is interrupted, the calls whose results will resume it.
  bool behind_ = false;  // The last run was not seen to succeed, so the thread may hold more than arrived.
  // The thread has been read, or that was tried, since the last response began.
  bool asked_ = false;
  bool succeeded_ = false;  // The server has said so, although the stream did not seem whole.
  bool started_ = false;
  // The stream has `values` events, each with the graph's whole state.
  bool sends_values_ = false;
  // The latest event could be the last of a run: an answer with no open call, or an interrupt.
  bool at_rest_ = false;
};

namespace langgraph {

// The text or the reasoning in a message. Nothing is copied unless it is in several blocks, which `joined` then holds.
std::string_view prose_of(const Json& message, PartKind kind, std::string& joined);
bool is_from_model(const Json& message);
void read_result(const Json& message, EventSink& sink);

}  // namespace langgraph

}  // namespace runglass
