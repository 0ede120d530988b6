#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// What truly happened, which the engine's claims are held against.
namespace runglass::simulation {

struct TrueCall {
  std::string name;
  std::string run_id;
  bool running = false;
  bool barred = false;
  bool undone = false;
  bool page_was_told = false;  // Evidence of its outcome has set out for the page.
  bool needs_approval = false;
  bool asked = false;               // The backend has asked for its approval.
  bool approved_here = false;       // The user has pressed Approve on it.
  bool approved_elsewhere = false;  // Another device gave it.
  bool abandoned = false;           // The provider did not stand by it.
  bool in_doubt = false;            // A page other than the one in hand may have started it.
  std::string output = "ok";
  int effects = 0;
  int approvals = 0;
  int lookups = 0;

  bool on_page() const { return name.starts_with("page_"); }
  bool may_have_run() const { return running || effects > 0; }
};

struct TrueEvent {
  std::string frame;         // A server-sent event, with no id yet.
  std::string evidence_for;  // A call's id.
};

struct TrueRun {
  std::vector<TrueEvent> events;
  std::vector<std::string> contents;  // The ids of its texts and calls.
  bool over = false;
  bool finished = false;
  bool stopped = false;
  bool has_unknown = false;
  bool has_malformed = false;
  bool has_oversized = false;
  std::string refusal;       // The body of the 409 that its request got.
  std::uint32_t answer = 0;  // The key of the message that the page asked it for.
  bool passed = false;       // The page has sent a later request.
  bool waived = false;       // The user chose to go on without knowing what it did.
  bool disowned = false;     // A server that had no record of it answered its cancel.
  std::string asks;          // The call whose approval a native run waits for.
  std::size_t asked_at = 0;  // How many events it had then.
};

// Each text starts with its id and a colon, so that it is known where a protocol gives it no id.
inline std::string_view id_of(std::string_view text) { return text.substr(0, text.find(':')); }

struct Ledger {
  std::map<std::string, TrueRun> runs;
  std::map<std::string, TrueCall> calls;
  std::map<std::string, std::string, std::less<>> texts;
  std::set<std::string> rated;  // Messages whose latest thumb the backend has stored.

  // The whole of the text that starts so.
  std::string_view written(std::string_view start) const {
    const auto found = texts.find(id_of(start));
    return found == texts.end() ? std::string_view() : found->second;
  }
};

}  // namespace runglass::simulation
