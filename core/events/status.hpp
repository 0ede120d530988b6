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

// Each of these names every value, so that a new one does not build until it has been placed.

constexpr bool is_active(RunStatus status) {
  switch (status) {
    case RunStatus::queued:
    case RunStatus::waiting:
    case RunStatus::streaming:
    case RunStatus::running_tool:
    case RunStatus::awaiting_approval:
    case RunStatus::awaiting_input:
    case RunStatus::validating: return true;
    case RunStatus::idle:
    case RunStatus::done:
    case RunStatus::interrupted:
    case RunStatus::error: break;
  }
  return false;
}

constexpr bool is_open(ToolStatus status) {
  switch (status) {
    case ToolStatus::input_streaming:
    case ToolStatus::awaiting_approval:
    case ToolStatus::awaiting_input:
    case ToolStatus::running:
    case ToolStatus::cancelling: return true;
    case ToolStatus::completed:
    case ToolStatus::failed:
    case ToolStatus::cancelled:
    case ToolStatus::rejected: break;
  }
  return false;
}

// Whether a snapshot lists parts of this kind.
constexpr bool is_visible(PartKind kind) {
  switch (kind) {
    case PartKind::text:
    case PartKind::reasoning:
    case PartKind::tool:
    case PartKind::source:
    case PartKind::file:
    case PartKind::data:
    case PartKind::subagent: return true;
    case PartKind::step:
    case PartKind::opaque: break;
  }
  return false;
}

constexpr bool waits_for_user(RunStatus status) {
  return status == RunStatus::awaiting_approval || status == RunStatus::awaiting_input;
}
constexpr bool waits_for_user(ToolStatus status) {
  return status == ToolStatus::awaiting_approval || status == ToolStatus::awaiting_input;
}
constexpr bool is_prose(PartKind kind) { return kind == PartKind::text || kind == PartKind::reasoning; }
// Whether a model writes parts of this kind itself.
constexpr bool is_models_output(PartKind kind) { return is_prose(kind) || kind == PartKind::tool; }

}  // namespace runglass
