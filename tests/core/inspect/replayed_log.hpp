#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json_parse.hpp"
#include "data_cases.hpp"
#include "inspect/replay.hpp"

namespace runglass {

// All that a session's engine was told.
struct Log {
  struct Entry {
    Instant now;
    bool is_chunk;
    EffectId request;
    std::string bytes;  // A chunk of a body, or an action as JSON.
  };

  std::string options;
  std::vector<Entry> entries;

  // Takes an Engine, a Replay or a Watch.
  template <typename Listener>
  void tell(Listener& listener) const {
    for (const auto& [now, is_chunk, request, bytes] : entries) {
      if (is_chunk) {
        listener.feed(request, bytes, now);
      } else {
        listener.dispatch(bytes, now);
      }
    }
  }
};

inline Log read_log(const std::string& path) {
  Log log;
  for (const Json& input : json_in(path)) {
    const Instant now = input["now"].number();
    if (input["options"].present()) log.options = input["options"].dump();
    if (input["action"].present()) log.entries.push_back({now, false, 0, input["action"].dump()});
    if (input["text"].present()) log.entries.push_back({now, true, input["request"].count(), input["text"].text()});
  }
  return log;
}

// Reads a view's first patch. It gives the conversation's fields, and the `parts` of all messages in one list.
inline Json shown_by(std::string_view patch) {
  Json shown;
  std::map<std::uint32_t, Json> nodes;
  for (const Json& operation : parse_json(patch)) {
    const std::string name = operation.at(0).text();
    const std::uint32_t key = operation.at(1).count();
    if (name == "field") shown.put(operation.at(2).string(), operation.at(3));
    if (name == "node") nodes[key].merge(operation.at(2), false);
    if (name == "text" || name == "input") nodes[key].put(name, operation.at(2));
    if (name == "append") nodes[key].set("text", std::string(nodes[key].string("text")) + operation.at(2).text());
  }
  Json parts = Json::array();
  for (const auto& [key, node] : nodes) {
    if (!node["role"].present()) parts.push(node);
  }
  return shown.set("parts", parts);
}

}  // namespace runglass
