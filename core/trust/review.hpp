#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/time.hpp"

namespace runglass::trust {

// Joins runs, feedback and a reviewer's labels by trace id. web/dev/review/types.ts has the shapes that it gives.
class Review {
 public:
  // Each takes the text of a log, and gives its faults.
  Json add_runs(std::string_view log);
  Json add_feedback(std::string_view log);
  Json add_labels(std::string_view log);

  // Takes a `filter`, an `offset` and a `limit`, or one `traceId`. The newest traces come first.
  Json list(const Json& query) const;
  // The totals, and the completion and time of each task.
  Json summary() const;

 private:
  // One piece of feedback, such as a thumb or an edit.
  struct Signal {
    std::string type;
    std::string message_id;
    std::string value;
    std::string reason;
    Instant at = 0;
    bool is_negative = false;  // Unless a later thumb takes it back.
    Json shown;                // What the page showed of an answer that was cut off.
  };

  // All that is known of one answer.
  struct Trace {
    std::string prompt;
    std::string task;
    std::string thread;
    Instant started_at = never;  // Never, if no run was recorded.
    Instant ended_at = 0;
    Instant last_at = 0;
    // The key is the signal's time and then its content, so signals are in order and a repeat counts once.
    std::map<std::string, Signal> signals;
    Json label;

    bool is_recorded() const { return started_at != never; }
    bool is_negative() const;
    bool matches(std::string_view filter) const;
  };

  using Traces = std::map<std::string, Trace>;

  static Json describe(const Traces::value_type& entry);
  Json tasks() const;

  Traces traces_;
};

}  // namespace runglass::trust
