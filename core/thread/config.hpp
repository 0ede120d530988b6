#pragma once

#include <string>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "events/status.hpp"

namespace runglass {

struct Config {
  std::string seed;  // The page's randomness: every id made here starts with it.
  std::string thread_id;
  // By name: `description`, `risk`, `parameters` (a JSON Schema), and whether the page `runs` it, `validates` its
  // input and `undoes` it.
  Json tools;
  Limits limits;
  Risk asks_from = Risk::irreversible;  // The lowest risk at which a page tool waits for approval.
  bool strict = false;
  bool wire_fields = false;  // Snapshots also carry what the protocol's own message format needs.
  // What the page, or the protocol itself, gives a way to do.
  bool can_cancel = false;
  bool can_look_up = false;
  bool can_resume = false;
  bool can_send_feedback = false;
  bool names_runs = false;  // The page configured a request that refers to a run, so bodies carry its id.
  // The run stays live while it waits for a decision, and each decision is posted by itself.
  bool live_approvals = false;
};

// Whether the model is told of the tool, so that the page answers its calls.
inline bool is_offered(const Json& tool) { return tool["runs"].is_true() || tool["description"].is_string(); }

}  // namespace runglass
