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
  bool names_runs = false;         // The page configured a request that refers to a run, so bodies carry its id.
  bool sends_run_ids = false;      // For that reason, or because the protocol always does.
  bool accounts_for_runs = false;  // The page configured `cancel`, whose reply lists the calls of any run.
  bool has_resume_route = false;   // The page configured `resume`.
  // Another device may answer the server's question, so only the server can say that such a call never ran.
  bool has_ledger = false;
  bool server_keeps_thread = false;  // The model's history is the server's, and lacks nothing that the page missed.
  bool saves_first = false;  // The page stores the thread, and holds back what must not happen twice until it has.
  // The run stays live while it waits for a decision, and each decision is posted by itself.
  bool live_approvals = false;
};

// Whether the model is told of the tool, so that the page answers its calls.
inline bool is_offered(const Json& tool) { return tool["runs"].is_true() || tool["description"].is_string(); }

}  // namespace runglass
