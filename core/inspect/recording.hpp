#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runglass {

// A stream as someone saved or pasted it: server-sent events, JSON values one after another, or a JSON array.
struct Recording {
  struct Event {
    std::uint32_t line;
    std::string framed;  // The event's bytes as they would stand in a response.
  };

  std::vector<Event> events;
  // Why the text cannot be read, if it cannot.
  std::string fault;
  std::uint32_t fault_line = 0;
};

Recording read_recording(std::string_view text);

// For a text that is not valid JSON, the number of the first line at which that is certain.
std::uint32_t line_of_json_fault(std::string_view text);

// The protocol that makes the most sense of the first events, or empty if none makes any.
std::string guess_protocol(const Recording& recording);

}  // namespace runglass
