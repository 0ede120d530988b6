#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.hpp"
#include "events/status.hpp"

// What a user can do. events/input_json.hpp reads these from the page's JSON.
namespace runglass {

// In the order of the alternatives of `Action`.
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
  continue_answer,
  revoke,
  unknown
};
inline constexpr const char* action_type_names[] = {
    "send",       "stop",         "retry",        "regenerate",     "edit",     "switchBranch",
    "approve",    "reject",       "respond",      "resolveOutcome", "confirm",  "dismiss",
    "sendQueued", "removeQueued", "giveFeedback", "undo",           "continue", "revoke"};

// The actions that `run.allowed` can name. The others depend on what they are aimed at.
inline constexpr ActionType listed_actions[] = {ActionType::send,    ActionType::stop,
                                                ActionType::retry,   ActionType::regenerate,
                                                ActionType::edit,    ActionType::switch_branch,
                                                ActionType::approve, ActionType::reject,
                                                ActionType::respond, ActionType::resolve_outcome,
                                                ActionType::confirm};

inline constexpr const char* bad_removed_files = "removeFiles must list places among the message's files";

namespace action {

struct Send {
  std::string text;
  Json files;
  Json context;  // What the page adds: each item has a `label`, and `text` or the `url` and `mediaType` of an image.
  Json metadata;
  Json body;                // Extra fields for this turn's requests.
  bool interrupts = false;  // It stops a run that is at work, where it would otherwise be queued.
  std::uint32_t after = 0;  // The key of a message whose branch it goes on, if not the shown one's.
  // The order of the message's parts, in place of `text` and then `files`. An item with `text` is a text, and may have
  // `providerMetadata`. Any other stands for the next file.
  Json parts{};
};
struct Stop {};
struct Retry {};
struct Regenerate {
  std::optional<std::string> message_id;  // The last message, if absent.
  Json body;
};
struct Edit {
  std::string message_id;
  std::string text;
  Json body;
  std::vector<std::uint32_t> removed_files;  // Places among the files that the user attached, from 0.
  Json files{};                              // If it is a list, it takes the place of those files.
  Json parts{};                              // As in `Send`.
  Json metadata{};                           // The original's stays if this is absent, and null removes it.
};
struct SwitchBranch {
  std::string message_id;
};
struct Approve {
  std::string call_id;
  Json input;  // Absent unless the user edited the arguments. JavaScript may have rounded its numbers.
  std::optional<std::string> input_text;  // The same as JSON text, with every digit.
  bool for_conversation = false;          // Later calls of the tool are approved too.
};
struct Reject {
  std::string call_id;
  std::string reason;
};
struct Respond {
  std::string call_id;
  Json output;
  std::optional<std::string> error;
  // The app knows the call to be its own. So it may answer while the response is open, or after the call was cut off.
  bool unasked = false;
};
struct ResolveOutcome {
  std::string call_id;
  std::optional<ToolStatus> status;  // Absent if the page named none that exists.
};
struct Confirm {};
struct Dismiss {};
struct SendQueued {
  std::string id;
};
struct RemoveQueued {
  std::string id;
};
struct GiveFeedback {
  std::string message_id;
  std::string type;
  Json value;
  std::string reason;
};
struct Undo {
  std::string call_id;
};
// Asks for an answer to the history as it stands. If that ends with an answer, the response adds to it.
struct Continue {};
// Takes back an approval that was given for the conversation.
struct Revoke {
  std::string name;
};
// Something that the page sent and that is no action.
struct Unusable {
  std::string type;
  std::string reason;
};

}  // namespace action

using Action =
    std::variant<action::Send, action::Stop, action::Retry, action::Regenerate, action::Edit, action::SwitchBranch,
                 action::Approve, action::Reject, action::Respond, action::ResolveOutcome, action::Confirm,
                 action::Dismiss, action::SendQueued, action::RemoveQueued, action::GiveFeedback, action::Undo,
                 action::Continue, action::Revoke, action::Unusable>;
static_assert(std::variant_size_v<Action> == std::size(action_type_names) + 1);

inline ActionType type_of(const Action& action) { return static_cast<ActionType>(action.index()); }
constexpr const char* name_of(ActionType type) {
  return type == ActionType::unknown ? "" : action_type_names[static_cast<std::size_t>(type)];
}

}  // namespace runglass
