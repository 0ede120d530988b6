#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "base/json.hpp"
#include "base/time.hpp"

// What the core asks the page to do, as it does no I/O itself. events/effect_json.hpp writes these for the page.
namespace runglass {

using EffectId = std::uint32_t;  // Never 0, and never used twice, so that a late reply matches nothing.

// In the order of the alternatives of `Effect::Task`.
enum class EffectType : std::uint8_t {
  fetch,
  resume,
  call,
  cancel,
  lookup,
  check_input,
  run_tool,
  undo_tool,
  feedback,
  data,
  abort,
  wake,
  settled
};
inline constexpr const char* effect_type_names[] = {"fetch",      "resume",  "call",     "cancel",   "lookup",
                                                    "checkInput", "runTool", "undoTool", "feedback", "data",
                                                    "abort",      "wake",    "settled"};

namespace effect {

// Posts a turn, and opens its stream.
struct Fetch {
  std::string path;  // Below the session's URL.
  Json body;
  // The fields that the page passed with this turn's action, for the shell to add to the body.
  Json extra;
  // How a field that the page adds is joined with the body's field of that name. `MergeRule` in web/session/types.ts
  // explains the rules. A field with no rule replaces the body's.
  Json merge;
  bool once = false;  // It must not happen twice, so a stored thread is saved before it goes.
};
// Opens the stream of a run again.
struct Resume {
  std::string thread_id;
  std::string run_id;
  std::string last_event_id;
  std::string path;  // Empty for the page's own `resume` route.
  std::string turn;  // The user's message that a run must answer to be joined. Empty if any run will do.
};
// A request that the protocol itself defines.
struct Call {
  std::string method;
  std::string path;
  Json body{};
};
struct Cancel {
  std::string thread_id;
  std::string run_id;
};
struct Lookup {
  std::string thread_id;
  std::string run_id;
  std::string message_id;
  std::uint32_t step = 0;
  std::string call_id;
  std::string approval_id;
};

// A call for the page to check, run or undo. `output` is for an undo, and `once` is as in `Fetch`.
struct PageCall {
  std::string name;
  std::string call_id;
  Json input;
  Json output;
  bool once = false;
};
struct CheckInput : PageCall {};
struct RunTool : PageCall {};
struct UndoTool : PageCall {};

struct Feedback {
  Json event;
};
// Data from the stream that is handed to the page, and does not become part of the conversation.
struct Data {
  std::string name;
  Json data;
};
// Aborts the earlier effect that has this one's id.
struct Abort {};
// Replaces the page's one timer.
struct Wake {
  Duration after = never;
};
// The run has ended, or waits for the user.
struct Settled {};

}  // namespace effect

struct Effect {
  using Task = std::variant<effect::Fetch, effect::Resume, effect::Call, effect::Cancel, effect::Lookup,
                            effect::CheckInput, effect::RunTool, effect::UndoTool, effect::Feedback, effect::Data,
                            effect::Abort, effect::Wake, effect::Settled>;
  static_assert(std::variant_size_v<Task> == std::size(effect_type_names));

  EffectId id;  // 0 for those that get no reply.
  Task task;
};

inline EffectType type_of(const Effect::Task& task) { return static_cast<EffectType>(task.index()); }

}  // namespace runglass
