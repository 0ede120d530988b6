#include "engine/options.hpp"

#include <algorithm>

#include "base/json_parse.hpp"
#include "base/text.hpp"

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

Config read_config(const Json& options, const Protocol::Traits& protocol) {
  Config config;
  config.seed = options.string("seed");
  config.thread_id = options.string("threadId");
  config.tools = options["tools"];
  config.file_types = options["fileTypes"].is_array() ? options["fileTypes"] : parse_json(protocol.file_types);
  config.limits = read_limits(options["limits"]);
  config.approval_mode = named(approval_mode_names, options.string("approvalMode"), ApprovalMode::automatic);
  config.strict = options["strict"].is_true();
  config.wire_fields = options["wireFields"].is_true();

  config.accounts_for_runs = options["cancel"].is_true();
  config.has_resume_route = options["resume"].is_true();
  config.can_look_up = options["lookup"].is_true();
  config.can_send_feedback = options["feedback"].is_true();
  config.implicit_feedback = options["implicitFeedback"];
  config.names_runs = config.accounts_for_runs || config.can_look_up || config.has_resume_route;

  config.sends_run_ids = protocol.always_sends_run_ids || (config.names_runs && !protocol.server_keeps_thread);
  config.has_ledger = config.can_look_up && protocol.app_asks_approvals;
  config.server_keeps_thread = protocol.server_keeps_thread;
  config.ends_are_final = protocol.ends_are_final;
  config.live_approvals = protocol.live_approvals;
  config.adds_to_answers = protocol.adds_to_answers;
  return config;
}

std::string fault_in_options(const Json& options, const Protocol* protocol) {
  if (!options.present()) return "The options are nested too deeply.";
  if (protocol == nullptr) {
    std::string names;
    for (const char* name : built_protocols()) names += concat({names.empty() ? "" : ", ", name});
    return concat({"There is no protocol named ", options["protocol"].dump(), ". This build has ", names, "."});
  }
  return options["messages"].has_value() && !options["messages"].is_array() ? "`messages` must be an array." : "";
}

}  // namespace runglass
