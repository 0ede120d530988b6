#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/engine.hpp"
#include "view/console/projections.hpp"
#include "view/console/tail.hpp"

namespace runglass {

// An engine that is told what a session's own is told, or a raw stream, and keeps a journal. It has no effects.
class Watch {
 public:
  // `settings` has `paths`, `payloadBytes`, `parkedAfterMs`, `longRunMs`, and `tail: { colours }` for a terminal.
  Watch(std::string_view options, const Json& settings);

  const std::string& fault() const { return engine_.fault(); }
  void feed(EffectId request, std::string_view bytes, Instant now);
  void dispatch(std::string_view action, Instant now);

  const Journal& journal() const { return journal_; }
  const Privacy& privacy() const { return privacy_; }
  Json inbox(Instant now) const { return project_inbox(journal_, privacy_, seen_, now, parked_after_); }
  void mark_seen(std::string_view tool_call_id);
  // Once for each time that a long run has come to need the user, or has ended by no act of theirs.
  bool take_notice();
  std::string take_tail(bool is_last);

 private:
  class Relay;
  class WatchedNative;
  class WatchedProtocol;

  std::unique_ptr<Protocol> watched_protocol(std::string_view options);
  void show();

  Engine engine_;
  Journal journal_;
  Privacy privacy_;
  std::optional<Tail> tail_;
  std::set<Key> seen_;
  Duration parked_after_;
  Duration long_run_;
  std::size_t noticed_ = 0;  // Transitions.
};

}  // namespace runglass
