#pragma once

#include <string_view>

#include "base/json.hpp"

// Streams that are still arriving, or that a crash cut off. Nothing here refuses a broken event: the reducer reports
// it.
namespace runglass {

// The protocol of the whole events at the start of the bytes, or empty if they tell none.
std::string_view protocol_at_start(std::string_view bytes);

// A native stream by `runId`: `[{ id, ranges: [start, end, ...] }]`. An event with none is of the run before it.
Json split_runs(std::string_view bytes);

}  // namespace runglass
