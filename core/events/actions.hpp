#pragma once

#include <cstdint>

namespace runglass {

// What a user can do. `UserAction` in web/session/types.ts lists the fields of each type.
// Those up to `confirm` are the ones that `run.allowed` names.
enum class ActionType : std::uint8_t {
  send,
  stop,
  retry,
  regenerate,
  edit,
  switch_branch,
  approve,
  reject,
  respond,
  resolve_outcome,
  confirm,
  dismiss,
  send_queued,
  remove_queued,
  give_feedback,
  undo,
  unknown
};
inline constexpr const char* action_type_names[] = {
    "send",    "stop",           "retry",   "regenerate", "edit",       "switchBranch", "approve",      "reject",
    "respond", "resolveOutcome", "confirm", "dismiss",    "sendQueued", "removeQueued", "giveFeedback", "undo"};

}  // namespace runglass
