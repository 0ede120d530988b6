#pragma once

#include <variant>

#include "events/actions.hpp"
#include "events/reports.hpp"

// The JSON form of all that the page dispatches. `Action` in web/session/types.ts is the same in TypeScript.
namespace runglass {

using Input = std::variant<Action, Report, StorageStep>;

// What is no input of any kind becomes `action::Unusable`.
Input read_input(const Json& json);
Action read_action(const Json& json);
// For the actions that wait in a stored thread: a queued message, and the request behind a confirmation.
Json write_action(const action::Send& send);
Json write_action(const action::Retry& retry);
Json write_action(const action::Regenerate& regenerate);
Json write_action(const action::Edit& edit);

}  // namespace runglass
