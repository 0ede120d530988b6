#pragma once

#include <cstdint>
#include <span>

#include "events/transition_table.hpp"

// The life of a request. A connection's phase changes only through this table.
namespace runglass {

enum class Phase : std::uint8_t {
  closed,
  requested,      // The request is out, and nothing has come back.
  reading,        // Its body is read as events.
  reading_error,  // Its body is read for the words of an error.
  ignoring,       // Its body may go on, but the turn no longer wants it.
  asking_status,  // The stream ended early, and the server is asked how the run stands.
  backing_off     // The stream broke, and the next try to rejoin it is not yet due.
};
inline constexpr const char* phase_names[] = {"closed",   "requested",     "reading",    "reading_error",
                                              "ignoring", "asking_status", "backing_off"};

enum class PhaseTrigger : std::uint8_t {
  opened,
  accepted,
  refused,
  disowned,
  ended,
  status_asked,
  broke,
  recovery_over
};
inline constexpr const char* phase_trigger_names[] = {"opened", "accepted",     "refused", "disowned",
                                                      "ended",  "status_asked", "broke",   "recovery_over"};

std::span<const Rule<Phase, PhaseTrigger>> phase_rules();

// Whether a response is awaited or being read.
bool has_response(Phase phase);
// Whether the stream is over and the connection is trying to learn the rest of the run.
bool is_recovering(Phase phase);

}  // namespace runglass
