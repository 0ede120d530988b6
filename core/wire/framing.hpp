#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/time.hpp"

namespace runglass {

// One event. It lasts until the framer is next called.
struct Frame {
  std::string_view name;
  std::string_view data;
  std::string_view id;  // Only if this event set it.
  // It is no event but an error that a server wrote into the stream: a line `error: …`, or `{"error": …}` alone.
  bool is_failure = false;
};

// Splits a body into events: server-sent events by the WHATWG standard, or a JSON value on each line.
// The first character says which.
class Framer {
 public:
  enum class Format : std::uint8_t { unknown, sse, ndjson, markup };

  explicit Framer(std::size_t event_bytes_max) : event_bytes_max_(event_bytes_max) {}

  // Starts a new body. An unfinished event is dropped, but the id of the last whole one stays.
  void begin_body();
  // Takes bytes off `chunk` up to the end of the next event. False once the chunk is used up, or if the event is too
  // large.
  bool next(std::string_view& chunk, Frame& frame);
  // The last line of NDJSON needs no line end. An unfinished server-sent event is dropped.
  bool finish(Frame& frame);

  Format format() const { return format_; }
  bool too_large() const { return too_large_; }
  const std::string& last_event_id() const { return last_event_id_; }
  // The server's wish for the time before a reconnect, or 0.
  Duration retry() const { return retry_; }

 private:
  void sniff(std::string_view& chunk);
  bool read_line(std::string_view line, Frame& frame);
  void read_field(std::string_view name, std::string_view value);

  std::size_t event_bytes_max_;
  Format format_ = Format::unknown;
  std::size_t bom_bytes_ = 0;
  bool after_cr_ = false;
  bool too_large_ = false;
  bool dispatched_ = false;
  bool has_data_ = false;
  bool has_id_ = false;
  Buffer line_;  // The start of a line that a chunk ended in.
  Buffer name_;
  Buffer data_;
  Buffer id_;
  std::string last_event_id_;
  Duration retry_ = 0;
};

}  // namespace runglass
