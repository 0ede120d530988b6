#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace runglass::simulation {

// What a request says of one call.
struct Claim {
  std::string call_id;
  std::string input;                  // Empty if the request has an outcome and no call.
  std::vector<std::string> outcomes;  // Each its result, the words of an error, or "approved".
  bool denied = false;                // Its structure says that the call was not approved.

  bool is_approval() const { return !outcomes.empty() && outcomes.back() == "approved"; }
  bool is_denial() const {
    return denied || (outcomes.size() == 1 && outcomes.front().starts_with("The user declined"));
  }
};

// The speaker names an approval after its call.
inline std::string call_asked_by(const Json& approval_id) { return approval_id.text().substr(2); }

// Reads a request in any of the protocols, whose fields do not clash.
class Claims {
 public:
  explicit Claims(const Json& body) {
    for (const char* list : {"messages", "history", "input"}) {
      for (const Json& message : body[list]) read_message(message);
    }
    for (const Json& entry : body["resume"]) {
      const Json& payload = entry["payload"];
      if (payload.present())
        settle(Json::of_string(call_asked_by(entry["interruptId"])),
               payload["approved"].is_true() ? approved() : payload["reason"]);
    }
  }

  auto begin() const { return claims_.begin(); }
  auto end() const { return claims_.end(); }
  bool names(std::string_view call_id) const { return std::ranges::count(claims_, call_id, &Claim::call_id) > 0; }

 private:
  static Json approved() { return Json::of_string("approved"); }

  void call(const Json& id, const Json& input) { claims_.push_back({id.text(), input.text(), {}}); }

  void settle(const Json& id, const Json& outcome) {
    if (!outcome.present()) return;
    if (!names(id.string())) claims_.push_back({id.text(), {}, {}});
    std::ranges::find(claims_, id.string(), &Claim::call_id)->outcomes.push_back(outcome.text());
  }

  void read_message(const Json& message) {
    for (const Json& part : message["parts"]) {
      const Json& id = part["toolCallId"];
      if (!id.present()) continue;
      call(id, part["input"]);
      const Json& approval = part["approval"];
      if (part.is("state", "approval-responded") && approval["approved"].is_true()) settle(id, approved());
      claims_.back().denied = approval["approved"].is_false();
      for (const Json* outcome : {&part["output"], &part["errorText"], &approval["reason"]}) settle(id, *outcome);
    }
    for (const char* list : {"toolCalls", "tool_calls"}) {
      for (const Json& each : message[list]) {
        for (const Json* input : {&each["function"]["arguments"], &each["input"], &each["args"]}) {
          if (input->present()) call(each["id"], *input);
        }
        for (const char* outcome : {"output", "error"}) settle(each["id"], each[outcome]);
      }
    }
    for (const Json& block : message["content"]) {
      if (block.string("type").ends_with("tool_use")) call(block["id"], block["input"]);
      if (block["tool_use_id"].present()) settle(block["tool_use_id"], block["content"]);
    }
    for (const char* id : {"toolCallId", "tool_call_id"}) {
      if (message[id].present()) settle(message[id], message["content"]);
    }
    if (message.is("type", "function_call")) call(message["call_id"], message["arguments"]);
    if (message.is("type", "function_call_output")) settle(message["call_id"], message["output"]);
  }

  std::vector<Claim> claims_;
};

}  // namespace runglass::simulation
