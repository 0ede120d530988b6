#pragma once

#include <cstddef>
#include <cstdint>

namespace runglass {

// Each enumeration is followed by its public names, in the same order.

enum class RunStatus : std::uint8_t {
  idle,
  queued,
  waiting,
  streaming,
  running_tool,
  awaiting_approval,
  awaiting_input,
  validating,
  done,
  interrupted,
  error
};
inline constexpr const char* run_status_names[] = {
    "idle",           "queued",     "waiting", "streaming",   "running_tool", "awaiting_approval",
    "awaiting_input", "validating", "done",    "interrupted", "error"};

enum class ToolStatus : std::uint8_t {
  input_streaming,
  awaiting_approval,
  awaiting_input,
  running,
  cancelling,
  completed,
  failed,
  cancelled,
  rejected
};
inline constexpr const char* tool_status_names[] = {"input_streaming", "awaiting_approval", "awaiting_input",
                                                    "running",         "cancelling",        "completed",
                                                    "failed",          "cancelled",         "rejected"};

enum class MessageStatus : std::uint8_t { streaming, done, interrupted, error };
inline constexpr const char* message_status_names[] = {"streaming", "done", "interrupted", "error"};

enum class ConnectionStatus : std::uint8_t { idle, live, stale, gap, reconnecting, lost };
inline constexpr const char* connection_status_names[] = {"idle", "live", "stale", "gap", "reconnecting", "lost"};

enum class StopStatus : std::uint8_t { none, requested, confirmed, unconfirmed };
inline constexpr const char* stop_status_names[] = {"", "requested", "confirmed", "unconfirmed"};

enum class Role : std::uint8_t { assistant, user, system };
inline constexpr const char* role_names[] = {"assistant", "user", "system"};

enum class Risk : std::uint8_t { read, reversible, irreversible };
inline constexpr const char* risk_names[] = {"read", "reversible", "irreversible"};

// A step marks where a model call begins, and an opaque part only goes back to the server. Neither shows.
enum class PartKind : std::uint8_t { text, reasoning, tool, source, file, data, subagent, step, opaque };
inline constexpr const char* part_kind_names[] = {"text", "reasoning", "tool", "source", "file",
                                                  "data", "subagent",  "step", "opaque"};

constexpr const char* name_of(RunStatus value) { return run_status_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(ToolStatus value) { return tool_status_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(MessageStatus value) { return message_status_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(StopStatus value) { return stop_status_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(Role value) { return role_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(Risk value) { return risk_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(PartKind value) { return part_kind_names[static_cast<std::size_t>(value)]; }
constexpr const char* name_of(ConnectionStatus value) {
  return connection_status_names[static_cast<std::size_t>(value)];
}

constexpr bool is_active(RunStatus status) { return status > RunStatus::idle && status < RunStatus::done; }
constexpr bool waits_for_user(RunStatus status) {
  return status == RunStatus::awaiting_approval || status == RunStatus::awaiting_input;
}
constexpr bool is_open(ToolStatus status) { return status <= ToolStatus::cancelling; }
constexpr bool waits_for_user(ToolStatus status) {
  return status == ToolStatus::awaiting_approval || status == ToolStatus::awaiting_input;
}
constexpr bool is_prose(PartKind kind) { return kind <= PartKind::reasoning; }

}  // namespace runglass
