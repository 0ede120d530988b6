#include "thread/memory.hpp"

#include "thread/ending.hpp"

namespace runglass {

PatchStatus patch_value(State& state, Json& value, PatchLog& log, const Json& patch, std::size_t depth_max) {
  const PatchResult result = apply_json_patch(value, patch, depth_max, state.memory.copy_room(state.config.limits));
  if (result.status == PatchStatus::applied) {
    state.memory.note_patch(result.copied, result.dropped);
    log.note_patch(state.tree.revision(), patch, value);
  }
  return result.status;
}

void refuse_more_memory(State& state) {
  abandon_run(state, {"conversation_too_large", "The answer needs more memory than limits.memoryBytes allows.", false});
}

}  // namespace runglass
