// Stored threads that are not as they were written.
#include "cases/matching.hpp"
#include "data_cases.hpp"
#include "support/page.hpp"

namespace runglass::test {
namespace {

Json with_every_route() { return parse_json(R"({"cancel":true,"lookup":true,"resume":true,"feedback":true})"); }

std::string exported_text() { return contents_of("tests/threads/fixtures/version-1-export.jsonl"); }

std::string fault_in(const std::string& entry) { return Page(with_every_route(), {entry}).fault(); }

// The record at `run`, at `nodes.INDEX` or, with no path, the whole entry.
Json& record_in(Json& entry, const std::string& path) {
  if (path.empty()) return entry;
  if (path == "run") return entry.edit(entry.find("run"));
  return entry.edit(entry.find("nodes")).edit(std::stoul(path.substr(path.find('.') + 1)));
}

std::string path_of_first(const Json& entry, const char* type) {
  const auto* const found =
      std::ranges::find_if(entry["nodes"], [type](const Json& node) { return node.is("type", type); });
  return "nodes." + std::to_string(found - entry["nodes"].begin());
}

// An absent value takes the field away.
std::string changed(Json entry, const std::string& path, std::string_view field, const Json& value) {
  Json& record = record_in(entry, path);
  if (value.present()) {
    record.put(field, value);
  } else {
    record.erase(field);
  }
  return entry.dump();
}

TEST(StoredThread, AnImportedCopyOfVersion1StartsNothing) {
  Page page(Json::object(), {exported_text()});
  ASSERT_EQ(page.fault(), "");
  page.dispatch(Json::typed("lead").set_bool("imported", true));
  EXPECT_TRUE(fits(page.snapshot(), parse_json(R"({"run":{"status":"interrupted"},"queue":[{"held":true}]})")));
  EXPECT_EQ(value_at(page.snapshot(), "messages.0.parts.0.text").text(), "Plan the launch 🚀");
  EXPECT_EQ(page.effects("fetch").size() + page.effects("resume").size(), 0U);
}

TEST(StoredThread, AMissingEntryIsNoticed) {
  std::vector<std::string> entries = lines_in("tests/threads/fixtures/version-1.jsonl");
  entries.erase(entries.begin() + 3);
  EXPECT_TRUE(holds_text(Page(with_every_route(), entries).fault(), R"("entry" is damaged)"));
}

TEST(StoredThread, TextThatIsNoThreadIsRefused) {
  const std::string whole = exported_text();
  EXPECT_TRUE(holds_text(fault_in(""), "not whole, valid JSON"));
  EXPECT_TRUE(holds_text(fault_in(whole.substr(0, whole.size() - 50)), "not whole, valid JSON"));
  EXPECT_TRUE(holds_text(fault_in("[]"), "not a Runglass thread"));
}

TEST(StoredThread, ADamagedFieldIsNamed) {
  const Json entry = parse_json(exported_text());
  const std::string tool = path_of_first(entry, "tool");
  const std::string text = path_of_first(entry, "text");
  const std::string with_one_part_more = Json(entry["nodes"].at(0)["parts"]).push(Json::of_number(2)).dump();
  const std::string damages[][4] = {
      {"", "version", "2", "version 2, which needs a newer"},
      {"", "version", R"("1")", R"("version" is damaged)"},
      {"", "protocol", R"("ag-ui")", R"(for the protocol "ag-ui")"},
      {"", "nodes", "", R"("answer" is damaged)"},
      {"run", "leaf", "2", R"("leaf" is damaged)"},
      {"nodes.0", "parent", entry["run"]["leaf"].dump(), R"("parent" is damaged)"},
      {"nodes.0", "key", "4000000000", R"("key" is damaged)"},
      {"nodes.0", "parts", with_one_part_more, R"("parts" is damaged)"},
      {tool, "status", R"("paused")", R"("status" is damaged)"},
      {text, "text", "7", R"("text" is damaged)"},
      {text, "text", "", R"("text" is damaged)"},
  };
  for (const auto& [path, field, value, cause] : damages) {
    EXPECT_TRUE(holds_text(fault_in(changed(entry, path, field, parse_json(value))), cause));
  }
}

TEST(StoredThread, WhateverOneFieldIsChangedToItIsRefusedOrCanBeUsedAndSavedAgain) {
  const Json entry = parse_json(exported_text());
  Json others = parse_json(R"([true, 1, 3, 15, "cancelling", "edit", [2], {"citations": {"a": 1}}])");
  others.add(Json::Kind::absent);
  std::vector<std::string> paths = {"", "run"};
  for (std::size_t index = 0; index < entry["nodes"].size(); ++index) paths.push_back("nodes." + std::to_string(index));

  int used = 0;
  for (const std::string& path : paths) {
    for (const Json& field : value_at(entry, path)) {
      for (const Json& other : others) {
        SCOPED_TRACE(testing::Message() << path << " " << field.key() << ": " << other.dump());
        Page page(with_every_route(), {changed(entry, path, field.key(), other)});
        if (!page.fault().empty()) continue;
        ++used;
        page.press("lead");
        for (const char* action : {"stop", "retry", "regenerate", "confirm"}) page.press(action);
        page.send("Go");
        page.snapshot();
        page.save();
        EXPECT_EQ(Page(with_every_route(), page.entries()).fault(), "");
      }
    }
  }
  EXPECT_GT(used, 100);
}

}  // namespace
}  // namespace runglass::test
