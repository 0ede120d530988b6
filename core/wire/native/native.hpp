#pragma once

#include <map>

#include "wire/models/reading.hpp"
#include "wire/native/ordering.hpp"

namespace runglass {

// Runglass's own protocol, for a backend that has none yet.
//
// It asks little of a server: there is no start event, and ids and sequence numbers are optional. So most of this class
// works out from a body's first event whether that body goes on, replays the run, or starts afresh.
class Native : public Protocol {
 public:
  Traits traits() const override { return {.app_asks_approvals = true, .live_approvals = true}; }
  void configure(const Config& config, const Json& options) override;
  void begin_response(RequestKind kind) override;
  void begin_body(bool sent_cursor) override;
  std::string_view cursor(std::string_view last_event_id) const override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 protected:
  // Gets the events in the order of their `sequence`.
  virtual void read(const Json& event, EventSink& sink);

 private:
  // What the next event is the first of.
  enum class Opening : std::uint8_t { none, response, reconnect, reloaded };

  void restart();
  bool follow_run(std::string_view run_id);
  void read_opening(const Json& event);
  bool repeats_saved(bool token, const Json& event) const;
  void join(bool token, const Json& event, EventSink& sink);
  void read_context(bool queued, const Json& event, EventSink& sink);
  void read_call(bool whole, const Json& event, EventSink& sink);
  void read_approval(const Json& event, EventSink& sink);

  Json event_types_;
  Limits limits_;
  Ordering ordering_;
  std::map<std::uint64_t, std::uint64_t> seen_;  // Events and calls, by id.
  std::map<std::uint64_t, std::uint64_t> past_runs_;
  Prose prose_;
  // The latest value of each field that any event may carry, such as `traceId` and `phase`.
  Json context_;
  Json saved_;  // The answer that `messages` ends with, which a run found after a reload may be writing.
  std::string run_id_;
  std::string last_event_id_;
  std::string last_call_id_;
  // The hashes of the first event of the run and of the current response, by which a replay is recognised.
  std::uint64_t run_start_ = 0;
  std::uint64_t response_start_ = 0;
  // The hashes of the latest approval's id, and of the one that the current response follows. A replay of the whole run
  // is skipped up to that one.
  std::uint64_t asked_ = 0;
  std::uint64_t asked_before_ = 0;
  // Counts the calls that came with no id, to make ids for them. A replay goes back to the count at the start of the
  // response, so that it makes the same ids.
  std::uint32_t calls_ = 0;
  std::uint32_t calls_before_ = 0;
  Opening opening_ = Opening::response;
  // This page did not ask for the response.
  bool unrequested_ = false;
  bool joining_ = false;   // After a reload, nothing has yet shown whether the stream is a replay.
  bool skipping_ = false;  // A replay is still in the run's earlier responses.
  bool started_ = false;
  bool continues_ = false;  // The response may go on with a run that asked for an approval.
};

}  // namespace runglass
