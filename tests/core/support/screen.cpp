#include "support/screen.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/json_parse.hpp"
#include "base/json_patch.hpp"

namespace runglass::test {
namespace {

// A growth is added text, or: the growth of the child that was last, its key, and the children added after it.
void grow(Json& value, const Json& growth) {
  if (growth.is_string()) value.append_text(growth.string());
  if (!growth.is_array()) return;
  if (growth.at(0).has_value()) {
    const std::size_t last = value.is_array() ? value.size() - 1 : value.find(growth.at(1).string());
    ASSERT_LT(last, value.size()) << "A patch grows a value that is not there.";
    grow(value.edit(last), growth.at(0));
  }
  for (const Json& added : growth.at(2)) value.is_array() ? value.push(added) : value.put(added.key(), added);
}

void collect_parts(const Json& holder, std::string_view type, Json& found) {
  for (const Json& part : holder["parts"]) {
    if (type.empty() || part.string("type") == type) found.push(part);
    collect_parts(part, type, found);
  }
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool allows(const Json& snapshot, std::string_view action) {
  return std::ranges::count(snapshot["run"]["allowed"], Json::of_string(action)) > 0;
}

void expect_own_ids(const Json& list) {
  std::set<std::string_view> ids;
  for (const Json& each : list)
    EXPECT_TRUE(ids.insert(each.string("id")).second) << "Two share the id of " << each.dump();
}

}  // namespace

void Screen::apply(std::string_view patch) {
  if (patch.empty()) return;
  const Json operations = parse_json(patch, json_depth_ceiling);
  ASSERT_TRUE(operations.is_array()) << patch;
  for (const Json& operation : operations) apply_operation(operation);
}

void Screen::apply_operation(const Json& operation) {
  const std::string_view name = operation.at(0).string();
  const Json& argument = operation.at(2);
  ASSERT_TRUE(name == "node" || nodes_.contains(operation.at(1).count())) << "Unknown key: " << operation.dump();
  auto& [fields, children] = nodes_[operation.at(1).count()];
  if (name == "field") {
    fields.put(argument.string(), operation.at(3));
  } else if (name == "patch") {
    Json value = fields.member(argument.string());
    const std::size_t room = std::numeric_limits<std::size_t>::max();
    EXPECT_EQ(apply_json_patch(value, operation.at(3), json_depth_ceiling, room).status, PatchStatus::applied);
    fields.put(argument.string(), std::move(value));
  } else if (name == "node") {
    fields = Json(argument)
                 .set("key", operation.at(1))
                 .set("text", fields["text"])
                 .set("input", fields["input"])
                 .set("branches", fields["branches"]);
  } else if (name == "branches") {
    ASSERT_LE(argument.count(), branches_.size());
    while (branches_.size() > argument.count()) branches_.remove(branches_.size() - 1);
    for (const Json& id : operation.at(3)) branches_.push(id);
    fields.erase(name);
    if (branches_.size() > 0) fields.put(name, branches_);
  } else if (name == "text" || name == "input") {
    fields.put(name, argument);
  } else if (name == "append") {
    fields.ensure("text", Json::Kind::string).append_text(argument.string());
  } else if (name == "grow") {
    grow(fields.ensure("input", fields["input"].kind()), argument);
  } else {
    ASSERT_EQ(name, "children");
    ASSERT_LE(argument.count(), children.size());
    children.resize(argument.count());
    for (const Json& key : operation.at(3)) {
      ASSERT_TRUE(nodes_.contains(key.count())) << "Unknown child: " << operation.dump();
      children.push_back(key.count());
    }
  }
}

Json Screen::assemble(std::uint32_t key) const {
  const Node& node = nodes_.at(key);
  Json value = node.fields;
  if (key != 0 && !value["role"].present() && !value.is("type", "subagent")) return value;
  Json& list = value.ensure(key == 0 ? "messages" : "parts", Json::Kind::array);
  for (const std::uint32_t child : node.children) list.push(assemble(child));
  return value;
}

Json parts_of(const Json& snapshot, std::string_view type) {
  Json found = Json::array();
  for (const Json& message : snapshot["messages"]) {
    if (message.is("role", "assistant")) collect_parts(message, type, found);
  }
  return found;
}

std::string text_of(const Json& snapshot, std::string_view type) {
  std::string text;
  for (const Json& part : parts_of(snapshot, type)) text += part.string("text");
  return text;
}

void expect_honest(const Json& snapshot) {
  const Json& messages = snapshot["messages"];
  const Json parts = parts_of(snapshot);
  EXPECT_TRUE(allows(snapshot, "send")) << "A new message is always allowed.";
  expect_own_ids(messages);
  expect_own_ids(parts_of(snapshot, "tool"));
  for (const Json& message : messages) {
    EXPECT_TRUE(message["parts"].size() > 0 || message["incomplete"].is_true()) << "Empty: " << message.dump();
  }
  if (std::ranges::any_of(parts, [](const Json& part) { return part.is("status", "cancelling"); })) {
    EXPECT_FALSE(allows(snapshot, "retry") || allows(snapshot, "regenerate")) << "Nothing is repeated blindly.";
  }
  const bool has_expired =
      std::ranges::any_of(parts, [](const Json& part) { return part["approval"]["expired"].is_true(); });
  if (snapshot["run"].string("status").starts_with("awaiting") && !has_expired) {
    EXPECT_TRUE(snapshot["run"]["blocker"].has_value()) << "The run waits for nothing.";
  }
  if (!is_one_of(snapshot["run"].string("status"), {"idle", "done", "interrupted", "error"})) return;
  for (const Json* list : {&messages, &parts}) {
    for (const Json& each : *list) {
      EXPECT_FALSE(is_one_of(each.string("status"),
                             {"streaming", "running", "input_streaming", "awaiting_approval", "awaiting_input"}))
          << "The run has ended, and this is still at work: " << each.dump();
    }
  }
}

}  // namespace runglass::test
