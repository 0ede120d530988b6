#pragma once

#include <cstdint>

#include "base/json.hpp"

namespace runglass {

using EffectId = std::uint32_t;  // Never 0, and never used twice.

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

// Something for the page to do. `Effect` in web/session/types.ts lists the fields of each type.
struct Effect {
  EffectType type;
  EffectId id;
  Json fields;
};

}  // namespace runglass
