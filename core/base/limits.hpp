#pragma once

#include <cstdint>

namespace runglass {

// docs/session.md says what happens past each of these.
struct Limits {
  // All that the core holds for one conversation. A request has all of it, and must fit in one JavaScript string,
  // which in V8 ends just short of 512 MiB.
  std::uint32_t memory_bytes = 448U << 20U;
  std::uint32_t event_bytes = 32U << 20U;
  std::uint32_t text_bytes = 16U << 20U;  // One message's text, or one call's arguments.
  std::uint32_t json_depth = 256;
  std::uint32_t json_values = 2000000;  // In one event, or one call's arguments. Each takes some 50 bytes of memory.
  std::uint32_t reorder_events = 4096;
  std::uint32_t diagnostics = 1000;
  std::uint32_t automatic_steps = 20;  // Requests that page tools may cause in a row.
  std::uint32_t silence_ms = 30000;    // After this, a connection is stale.
  std::uint32_t reconnects = 6;        // Attempts in a row that bring nothing new.
};

// Values are walked by recursion, so no setting may go past what the stack holds.
inline constexpr std::uint32_t json_depth_ceiling = 1024;

}  // namespace runglass
