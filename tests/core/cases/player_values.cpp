#include <gtest/gtest.h>

#include <algorithm>

#include "cases/matching.hpp"
#include "cases/player.hpp"
#include "support/transcript.hpp"

namespace runglass::test {
namespace {

constexpr std::string_view snapshot_fields[] = {"run", "messages", "queue", "state", "diagnostics"};
constexpr std::string_view effect_types[] = {"call",     "cancel",   "lookup", "checkInput", "runTool",
                                             "undoTool", "feedback", "data",   "settled"};

// The history in a request, in the protocol's own format.
Json messages_in(const Json& body) {
  if (body["history"].present()) return Json(body["history"]).push(body["message"]);
  return body[body["messages"].present() ? "messages" : "input"];
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  return text;
}

}  // namespace

Json Player::value_of(std::string_view path) {
  const std::string_view name = path.substr(0, path.find('.'));
  return value_at(root_value(name), path.substr(std::min(name.size() + 1, path.size())));
}

Json Player::root_value(std::string_view name) {
  if (remembered_.member(name).present()) return remembered_.member(name);
  if (std::ranges::count(effect_types, name) > 0) return page().effects(name);
  if (name == "options") return options_;
  if (name == "effects") return page().effects();
  if (name == "transitions") return page().transitions();
  if (name == "patchBytes") return Json::of_number(static_cast<double>(page().patch_bytes()));
  if (name == "entries") return Json::of_string(joined(page().entries()));
  if (name == "requests") return requests();
  if (name == "request") return requests().back();
  if (name == "body") return page().effects("fetch").back()["body"];
  if (name == "sent") return messages_in(root_value("body"));
  if (name == "told") return value_of("history.1:-1");
  if (name == "history") {
    return transcript_of(protocol_,
                         protocol_ == "langgraph" ? Json().set("messages", speaker_.thread()) : root_value("body"));
  }

  Json snapshot = page().snapshot();
  if (name == "snapshot") return snapshot;
  if (std::ranges::count(snapshot_fields, name) > 0) return snapshot.member(name);
  if (name == "connection") return snapshot["connection"]["status"];
  if (name == "answer") return snapshot["messages"].back();
  if (name == "text" || name == "reasoning") return Json::of_string(text_of(snapshot, name));
  if (name == "parts") return parts_of(snapshot);
  if (name == "tools") return parts_of(snapshot, "tool");
  if (name == "statuses") return value_of("tools.*.status");
  if (name == "codes") return value_of("diagnostics.*.code");
  ADD_FAILURE() << "Nothing is named " << name << ".";
  return {};
}

Json Player::resolved(const Json& value) {
  if (value.string().starts_with('@')) {
    Json found = value_of(value.string().substr(1));
    EXPECT_TRUE(found.present()) << "There is nothing at " << value.string() << ".";
    return found;
  }
  if (!value.is_array() && !value.is_object()) return value;
  Json result(value.kind());
  for (const Json& child : value)
    value.is_array() ? result.push(resolved(child)) : result.put(child.key(), resolved(child));
  return result;
}

Json Player::requests() {
  Json found = Json::array();
  for (const Json& effect : page().effects()) {
    if (effect.is("type", "fetch") || effect.is("type", "resume")) found.push(effect);
  }
  return found;
}

}  // namespace runglass::test
