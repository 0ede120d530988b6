#pragma once

#include <cstdint>

#include "wire/protocol.hpp"

namespace runglass {

// AG-UI 1.0, and the THINKING events of older servers.
class AgUi final : public Protocol {
 public:
  Traits traits() const override {
    return {.app_asks_approvals = true, .always_sends_run_ids = true, .ends_are_final = true};
  }
  void begin_response(RequestKind kind) override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 private:
  enum class Stage : std::uint8_t { before_run, in_run, after_run };

  bool decode_stream(std::string_view type, const Json& event, EventSink& sink);
  void start_stream(PartKind kind, std::string_view id, const Json& event, EventSink& sink);
  void end_stream(PartKind kind, std::string_view id, EventSink& sink);
  void decode_chunk(PartKind kind, const Json& event, EventSink& sink);
  void close_chunks(std::string_view owner, EventSink& sink);
  bool decode_run(std::string_view type, const Json& event, EventSink& sink);
  bool decode_span(std::string_view type, const Json& event, EventSink& sink);
  void note_span(bool starts, const char* kind, std::string_view id, std::string_view note, EventSink& sink);

  Stage stage_ = Stage::before_run;
  // All that has started and not ended, by `open_key`. The value is a step's name, or the sub-agent that owns a text or
  // a call.
  Json open_;
  // A `*_CHUNK` event opens a text or a call with no start event, and most other events close it. This has the first
  // chunk of each that is open, by sub-agent.
  Json chunks_;
  // Counts THINKING messages, which have no ids of their own.
  std::uint32_t thoughts_ = 0;
};

namespace ag_ui {
std::string open_key(const char* kind, std::string_view id);
bool is_text_role(std::string_view role);
// `source` is an event or a stored message.
Place place_of(std::string_view message_id, const Json& source);
// A tool message, or the event that carries one.
void read_result(const Json& source, const Json& message_id, EventSink& sink);
// Attaches to a part those of the source's fields that must go back to the server with it.
void attach_extras(PartKind kind, std::string_view id, const Json& source, EventSink& sink);
void read_activity(std::string_view id, const Json& source, EventSink& sink);
}  // namespace ag_ui

}  // namespace runglass
