#pragma once

#include <cstddef>
#include <cstdint>

#include "base/json.hpp"

namespace runglass {

enum class PatchStatus : std::uint8_t { applied, invalid, too_large };

struct PatchResult {
  PatchStatus status;
  // The weight of what the patch copied, and of what it removed or replaced.
  std::size_t copied = 0;
  std::size_t dropped = 0;
};

// Applies an RFC 6902 patch whole, or leaves the document as it was. Each `copy` operation can double a document,
// so together they may weigh no more than `copy_room`.
PatchResult apply_json_patch(Json& document, const Json& patch, std::size_t depth_max, std::size_t copy_room);

// The operation that adds an item to the end of an array.
Json appending(const Json& item);

}  // namespace runglass
