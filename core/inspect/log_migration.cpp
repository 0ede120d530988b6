#include "inspect/log_migration.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace runglass {
namespace {

bool is_stream(EffectType type) { return type == EffectType::fetch || type == EffectType::resume; }

bool could_answer(const Json& reply, EffectType type) {
  if (type == EffectType::cancel) return reply["error"].present() || reply["value"]["stopped"].present();
  if (type == EffectType::lookup) return reply["error"].present() || reply["value"]["status"].present();
  return !is_stream(type);
}

}  // namespace

void LogMigration::note_effect(const Json& effect) {
  const EffectType type = named(effect_type_names, effect.string("type"), EffectType::wake);
  const bool gets_no_answer = type == EffectType::data || type == EffectType::abort || !effect["id"].present();
  if (!gets_no_answer) unpaired_.emplace(effect["id"].count(), type);
}

EffectId LogMigration::pair(EffectId logged, EffectId now) {
  unpaired_.erase(now);
  lead_ = std::int64_t{now} - logged;
  return pairs_[logged] = now;
}

EffectId LogMigration::stream_for(EffectId logged) {
  if (const auto known = pairs_.find(logged); known != pairs_.end()) return known->second;
  const auto found = std::ranges::find_if(
      unpaired_, [&](const auto& effect) { return effect.first >= logged + lead_ && is_stream(effect.second); });
  return found == unpaired_.end() ? 0 : pair(logged, found->first);
}

EffectId LogMigration::question_for(EffectId logged, const Json& reply) {
  if (const auto known = pairs_.find(logged); known != pairs_.end()) return known->second;
  const auto fits = [&reply](const auto& effect) { return could_answer(reply, effect.second); };
  const auto expected = unpaired_.find(static_cast<EffectId>(logged + lead_));
  if (expected != unpaired_.end() && fits(*expected)) return pair(logged, expected->first);
  const auto found = std::ranges::find_if(unpaired_, fits);
  if (found == unpaired_.end()) return 0;
  // A reply that comes late says nothing of how far the ids have moved since.
  const EffectId now = pairs_[logged] = found->first;
  unpaired_.erase(found);
  return now;
}

}  // namespace runglass
