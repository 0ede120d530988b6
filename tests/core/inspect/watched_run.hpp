#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "inspect/watch.hpp"

namespace runglass {

// 2026-01-01T00:00:00Z, where the page's clock starts.
inline constexpr Instant start_of_test = 1767225600000;

// The console's defaults, with `changes` laid over them.
Json console_settings(const Json& changes = {});

std::string ndjson(const Json& events);

// A session's engine and the console's watch, which get the same inputs.
class WatchedRun {
 public:
  // The protocol is `native` unless the options name another.
  explicit WatchedRun(const Json& options = {}, const Json& settings = {});

  void feed(std::string_view bytes);
  void dispatch(const Json& action);
  void wait(Duration time);
  // Gives a whole stream as the console gives a file, with no arrival times.
  void load(std::string_view bytes);

  // All that the console can show, by the name of each view.
  Json projections() const;
  // The details of each row of this kind in the short timeline, or in the full one.
  Json rows(std::string_view kind, bool full = false) const;

  Instant now = start_of_test;
  Engine session;
  Watch watch;
  Json effects;  // What the session asked for in answer to the last action.
};

// Options under which an event may wait for any number of earlier ones, as in a file.
Json file_options(std::string_view protocol = "native");

// A seeded coding run in the native protocol, with parallel tools, failures, approvals and checks. It has at least
// `size` events, each with a sequence number and a timestamp.
std::vector<Json> coding_run(unsigned seed, std::size_t size);

}  // namespace runglass
