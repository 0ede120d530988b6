#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/engine.hpp"
#include "inspect/console/projections.hpp"
#include "inspect/console/tail.hpp"

namespace runglass {

// A second engine for the console. It gets a copy of a session's inputs, or a raw stream, and keeps a journal of them.
// The effects that it asks for are dropped, as the session carries out its own.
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
  // True once each time that a long run comes to need the user, or ends without the user having ended it.
  bool take_notice();
  // The terminal's text since the last call. `is_last` also ends an unfinished line.
  std::string take_tail(bool is_last);

 private:
  class Relay;
  class WatchedNative;
  class WatchedProtocol;

  std::unique_ptr<Protocol> watched_protocol(std::string_view options);
  void record_changes();

  Engine engine_;
  Journal journal_;
  Privacy privacy_;
  std::optional<Tail> tail_;
  std::set<Key> seen_;
  Duration parked_after_;
  Duration long_run_;
  std::size_t noticed_ = 0;  // How many of the state's transitions `take_notice` has looked at.
};

}  // namespace runglass
