#include "thread/transitions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "connection/phases.hpp"
#include "events/actions.hpp"
#include "events/effects.hpp"

namespace runglass {
namespace {

std::string read_file(const char* path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

template <typename Status, typename Trigger>
std::string table_of(std::span<const Rule<Status, Trigger>> rules, std::span<const char* const> statuses,
                     const char* const* triggers) {
  std::string table;
  for (const auto& rule : rules) {
    std::string from;
    for (std::size_t index = 0; index < statuses.size(); ++index) {
      const auto status = static_cast<Status>(index);
      EXPECT_EQ(follow(rules, status, rule.trigger), rule.applies_to(status) ? rule.to : status);
      if (rule.applies_to(status) && status != rule.to) from += std::string(from.empty() ? "" : ", ") + statuses[index];
    }
    table += std::string("| `") + triggers[static_cast<int>(rule.trigger)] + "` | " + from + " | " +
             statuses[static_cast<int>(rule.to)] + " |\n";
  }
  return table;
}

// The strings of a union that is declared as `type NAME = 'a' | 'b';`.
std::vector<std::string> union_in(const std::string& source, const std::string& name) {
  const std::size_t start = source.find("type " + name + " =");
  std::stringstream declaration(source.substr(start, source.find(';', start) - start));
  std::vector<std::string> members;
  for (std::string skipped, member;
       std::getline(declaration, skipped, '\'') && std::getline(declaration, member, '\'');) {
    members.push_back(member);
  }
  return members;
}

std::vector<std::string> list_of(std::span<const char* const> names) { return {names.begin(), names.end()}; }

TEST(Transitions, AreTheTablesInTheDocs) {
  std::string docs = read_file("docs/architecture.md");
  // The formatter pads the cells.
  docs.erase(std::unique(docs.begin(), docs.end(), [](char a, char b) { return a == ' ' && b == ' '; }), docs.end());
  for (const std::string& table : {table_of(run_rules(), run_status_names, run_trigger_names),
                                   table_of(tool_rules(), tool_status_names, tool_trigger_names),
                                   table_of(phase_rules(), phase_names, phase_trigger_names)}) {
    EXPECT_NE(docs.find(table), std::string::npos) << table;
  }
}

TEST(Transitions, NeverPutAnEndedCallBackToWork) {
  for (const auto& rule : tool_rules()) {
    for (const auto ended : {ToolStatus::completed, ToolStatus::failed, ToolStatus::cancelled, ToolStatus::rejected}) {
      // Only its outcome may come into doubt again.
      const ToolStatus next = next_status(ended, rule.trigger);
      EXPECT_TRUE(!is_open(next) || next == ToolStatus::cancelling);
    }
  }
}

TEST(PublicNames, AreTheTypeScriptTypes) {
  const std::string snapshot = read_file("web/session/snapshot.ts");
  EXPECT_EQ(union_in(snapshot, "RunStatus"), list_of(run_status_names));
  EXPECT_EQ(union_in(snapshot, "ToolStatus"), list_of(tool_status_names));
  EXPECT_EQ(union_in(snapshot, "MessageStatus"), list_of(message_status_names));
  EXPECT_EQ(union_in(snapshot, "ConnectionStatus"), list_of(connection_status_names));
  EXPECT_EQ(union_in(snapshot, "Risk"), list_of(risk_names));
  EXPECT_EQ(union_in(snapshot, "AllowedAction"), list_of({action_type_names, std::size(listed_actions)}));
  const std::string types = read_file("web/session/types.ts");
  for (const auto& names : {list_of(action_type_names), list_of(effect_type_names)}) {
    for (const std::string& name : names) EXPECT_NE(types.find("'" + name + "'"), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace runglass
