#pragma once

#include <string>

#include "base/json.hpp"
#include "support/speaker.hpp"

namespace runglass::simulation {

// The thread that a LangGraph server keeps. One speaker writes all of its runs, and so holds the messages.
class Graph {
 public:
  test::Speaker& speaker() { return speaker_; }
  Json messages() const { return speaker_.thread(); }

  // The answer to a request for the thread.
  Json state() const {
    Json state = Json().set("values", Json().set("messages", messages()));
    return state.set("tasks", Json::array().push(Json().set("interrupts", interrupts_)));
  }

  void note_event(const Json& event) {
    if (event["data"]["__interrupt__"].present()) interrupts_ = event["data"]["__interrupt__"];
  }

  // The call that the thread ends with, which has no result. Empty if there is none.
  std::string open_call() const { return messages().back()["tool_calls"].at(0)["id"].text(); }

  static bool approves(const Json& request) { return decision_in(request).is("type", "approve"); }
  // Whether the run is to go on from the last checkpoint.
  static bool goes_on(const Json& request) { return request["input"].kind() == Json::Kind::null; }

  void take(const Json& request) {
    Json changes = request["input"]["messages"];
    if (const Json& decision = decision_in(request); decision.is("type", "reject"))
      changes.push(result(decision.string("message")).set("status", "error"));
    add(std::move(changes));
    interrupts_ = {};
  }

  // The history that the model would be given after this request, with an approval standing for its call's result.
  Json history_after(const Json& request) const {
    Graph graph = *this;
    graph.take(request);
    if (approves(request)) graph.add(Json::array().push(result("approved")));
    return Json().set("messages", graph.messages());
  }

 private:
  static const Json& decision_in(const Json& request) { return request["command"]["resume"]["decisions"].at(0); }

  Json result(std::string_view content) const {
    return Json::typed("tool").set("tool_call_id", open_call()).set("content", content);
  }

  void add(Json changes) {
    for (std::size_t index = 0; index < changes.size(); ++index) {
      if (!changes.at(index)["id"].present()) changes.edit(index).set("id", "g" + std::to_string(++ids_made_));
    }
    speaker_.hear(Json().set("input", Json().set("messages", std::move(changes))));
  }

  test::Speaker speaker_{"langgraph"};
  Json interrupts_;
  int ids_made_ = 0;
};

}  // namespace runglass::simulation
