#include "engine/options.hpp"

#include <algorithm>

namespace runglass {
namespace {

constexpr std::uint32_t bytes_ceiling = 1U << 30U;

Limits read_limits(const Json& given) {
  Limits limits;
  limits.memory_bytes = std::min(given["memoryBytes"].count(limits.memory_bytes), bytes_ceiling);
  limits.event_bytes = std::min(given["eventBytes"].count(limits.event_bytes), bytes_ceiling);
  limits.text_bytes = std::min(given["textBytes"].count(limits.text_bytes), bytes_ceiling);
  limits.json_depth = std::min(given["jsonDepth"].count(limits.json_depth), json_depth_ceiling);
  limits.json_values = given["jsonValues"].count(limits.json_values);
  limits.reorder_events = given["reorderEvents"].count(limits.reorder_events);
  limits.diagnostics = std::min(given["diagnostics"].count(limits.diagnostics), bytes_ceiling);
  limits.automatic_steps = given["automaticSteps"].count(limits.automatic_steps);
  limits.silence_ms = std::max(given["silenceMs"].count(limits.silence_ms), 1U);
  limits.reconnects = given["reconnects"].count(limits.reconnects);
  return limits;
}

}  // namespace

Config read_config(const Json& options) {
  Config config;
  config.seed = options.string("seed");
  config.thread_id = options.string("threadId");
  config.tools = options["tools"];
  config.limits = read_limits(options["limits"]);
  if (options.is("approvalMode", "ask")) config.asks_from = Risk::reversible;
  config.strict = options["strict"].is_true();
  config.wire_fields = options["wireFields"].is_true();
  config.can_cancel = options["cancel"].is_true();
  config.can_look_up = options["lookup"].is_true();
  config.can_resume = options["resume"].is_true();
  config.can_send_feedback = options["feedback"].is_true();
  config.names_runs = config.can_cancel || config.can_look_up || config.can_resume;
  config.sends_run_ids = config.names_runs;
  config.accounts_for_runs = config.can_cancel;
  config.has_resume_route = config.can_resume;
  config.has_ledger = config.can_look_up;
  return config;
}

}  // namespace runglass
