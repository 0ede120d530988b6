#pragma once

#include <cstdint>
#include <map>

#include "base/json.hpp"
#include "events/effects.hpp"

namespace runglass {

// A log names each effect by its id. The core that wrote version 1 made fewer cancels and look-ups than this one,
// so its ids run behind. This pairs each id in such a log with the effect that stands for it now.
class LogMigration {
 public:
  void note_effect(const Json& effect);

  // Both give 0 if no effect that is under way could be meant.
  EffectId stream_for(EffectId logged);
  EffectId question_for(EffectId logged, const Json& reply);

 private:
  EffectId pair(EffectId logged, EffectId now);

  std::map<EffectId, EffectType> unpaired_;
  std::map<EffectId, EffectId> pairs_;
  std::int64_t lead_ = 0;  // How far this core's ids were ahead at the latest pair.
};

}  // namespace runglass
