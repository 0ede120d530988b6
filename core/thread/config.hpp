#pragma once

#include <cstdint>
#include <string>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "events/status.hpp"

namespace runglass {

enum class ApprovalMode : std::uint8_t { automatic, ask };
inline constexpr const char* approval_mode_names[] = {"auto", "ask"};

constexpr bool needs_approval(Risk risk, ApprovalMode mode) {
  switch (risk) {
    case Risk::read: return false;
    case Risk::reversible: return mode == ApprovalMode::ask;
    case Risk::irreversible: break;
  }
  return true;
}

// What the session's options and its protocol settle. Only a thread on a server changes it, in store/served.hpp.
struct Config {
  std::string seed;  // The page's randomness: every id made here starts with it.
  std::string thread_id;
  // By name: `description`, `risk`, `parameters` (a JSON Schema), and whether the page `runs` it, `validates` its
  // input and `undoes` it.
  Json tools;
  // The media types of the files that a request can carry besides text, or the start of one and `*`. Absent for any.
  Json file_types;
  Limits limits;
  ApprovalMode approval_mode = ApprovalMode::automatic;
  bool strict = false;
  bool follows_server = false;  // The shown branch is this device's own choice.
  bool wire_fields = false;     // Snapshots also carry what the protocol's own message format needs.

  // The routes that the page has configured.
  bool accounts_for_runs = false;  // `cancel`, whose reply lists the calls of any run.
  bool has_resume_route = false;
  bool can_look_up = false;
  bool can_send_feedback = false;
  Json implicit_feedback;   // The types of feedback that go without the user rating anything. Absent for all.
  bool names_runs = false;  // One of those routes refers to a run, so each request carries its id.

  // What follows from the protocol.
  bool sends_run_ids = false;  // Requests carry the run's id, because of `names_runs` or because they always do.
  // Another device may answer the server's question, so only the server can say that such a call never ran.
  bool has_ledger = false;
  bool server_keeps_thread = false;  // The model's history is the server's, and lacks nothing that the page missed.
  bool live_approvals = false;       // The run stays live while it waits, and each decision is posted by itself.
  bool adds_to_answers = false;      // A request may end with a finished answer.
  bool ends_are_final = false;  // A text that the stream has ended is whole, unless the server then says otherwise.
};

// Whether the model is told of the tool, so that the page answers its calls.
inline bool is_offered(const Json& tool) { return tool["runs"].is_true() || tool["description"].is_string(); }

}  // namespace runglass
