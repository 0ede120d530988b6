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
  int effects = 0;
  int approvals = 0;
  int lookups = 0;

  bool on_page() const { return name.starts_with("page_"); }
  bool may_have_run() const { return running || effects > 0; }
};

struct TrueEvent {
  std::string data;
  std::string evidence_for{};  // A call's id.
};

struct TrueRun {
  std::vector<TrueEvent> events;
  std::vector<std::string> contents;  // The ids of its texts and calls.
  bool over = false;
  bool finished = false;
  bool has_unknown = false;
  bool has_malformed = false;
  std::string asks;          // The call whose approval a native run waits for.
  std::size_t asked_at = 0;  // How many events it had then.
};

struct Ledger {
  std::map<std::string, TrueRun> runs;
  std::map<std::string, TrueCall> calls;
  // Each text starts with its id and a colon, so that it is known where a protocol gives it no id.
  std::map<std::string, std::string, std::less<>> texts;
  std::set<std::string> rated;  // Messages whose latest thumb the backend has stored.
};

}  // namespace runglass::simulation
