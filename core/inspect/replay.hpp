#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/engine.hpp"
#include "inspect/log_migration.hpp"

namespace runglass {

// An engine that is told a log again. It carries out no effect, since the log has what came of each.
class Replay {
 public:
  // It takes no input after the event with the number `last_event`.
  Replay(std::string_view options, std::uint32_t last_event);

  const std::string& fault() const { return engine_.fault(); }
  void feed(EffectId request, std::string_view bytes, Instant now);
  void dispatch(std::string_view action, Instant now);

  const State& state() const { return engine_.state(); }
  std::string pull() { return engine_.pull(view_); }
  std::string transitions() const { return engine_.transitions(); }

  // Does the action, lets any wait run out, and gives the effect that posts the request. Absent if none goes.
  Json request_after(std::string_view action);

 private:
  Engine engine_;
  View view_;
  std::uint32_t last_event_;
  Instant now_ = 0;
  Instant wake_at_ = never;
  bool over_ = false;

  std::optional<LogMigration> migration_;  // For a log of version 1.

  Json follow(const std::string& effects);
  EffectId migrated_stream(EffectId logged);
  void dispatch_migrated(Json action);
};

}  // namespace runglass
