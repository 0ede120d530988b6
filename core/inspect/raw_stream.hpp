#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

// For streams that are still arriving, or that a crash cut off. Unlike `read_recording`, these functions do not refuse
// a broken event. They leave it for the reducer to report.
namespace runglass {

// Guesses the protocol from the first complete events. It gives an empty name if they fit none.
std::string protocol_at_start(std::string_view bytes);

// Sorts a native stream's bytes by `runId`: `[{ id, ranges: [start, end, ...] }]`. An event that names no run belongs
// to the same run as the event before it.
Json split_runs(std::string_view bytes);

}  // namespace runglass
