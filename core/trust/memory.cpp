#include "trust/memory.hpp"

#include <algorithm>

namespace runglass::trust {
namespace {

void apply_change(Json& memories, const Json& change, bool is_pending) {
  const std::size_t index =
      std::ranges::find_if(memories, [&](const Json& memory) { return memory["id"] == change["id"]; }) -
      memories.begin();
  if (index == memories.size()) return;
  if (change["text"].is_string()) {
    memories.edit(index).set("text", change["text"]).set_if_true("pending", is_pending);
  } else {
    memories.remove(index);
  }
}

}  // namespace

Json reduce_memory(Json state, const Json& action) {
  Json confirmed = state.ensure("confirmed", Json::Kind::array);
  Json pending = state.ensure("pending", Json::Kind::array);
  if (action.is("type", "loaded")) {
    confirmed = Json::array();
    for (const Json& memory : action["memories"]) {
      if (memory["id"].has_value() && memory["text"].is_string()) confirmed.push(memory);
    }
  } else if (action.is("type", "change")) {
    pending.push(action.pick({"id", "text"}));
  } else if (action.is("type", "settled") && pending.size() > 0) {
    const Json change = pending.remove(0);
    if (action["accepted"].is_true()) apply_change(confirmed, change, false);
  }
  Json shown = confirmed;
  for (const Json& change : pending) apply_change(shown, change, true);
  return state.set("confirmed", std::move(confirmed)).set("pending", std::move(pending)).set("shown", std::move(shown));
}

}  // namespace runglass::trust
