#pragma once

#include <string>
#include <string_view>

#include "simulation/backend.hpp"
#include "simulation/scene.hpp"

// The answers to effects that are no streams.
namespace runglass::simulation {

// A tool that was aborted may finish, say that it did nothing, or throw whether or not it did.
inline Json run_page_tool(TrueCall& call, bool aborted, Dice& dice) {
  const bool throws = aborted && dice.one_in(3);
  call.running = false;
  call.barred = aborted && dice.one_in(2);
  call.effects += call.barred ? 0 : 1;
  call.page_was_told = !throws;
  if (throws) return Json().set("error", "AbortError");
  return call.barred ? Json().set_bool("cancelled", true) : Json().set("value", "ok");
}

inline Json refusal(int status) { return Json().set("error", "Refused").set_number("status", status); }

inline bool asks_for_thread(const Json& effect) { return effect.is("path", "/threads/t/state"); }

// The run that one of LangGraph's paths names, as in /threads/t/runs/ID/cancel.
inline std::string run_in_path(std::string_view path) {
  constexpr std::string_view prefix = "/threads/t/runs/";
  if (!path.starts_with(prefix)) return {};
  path.remove_prefix(prefix.size());
  return std::string(path.substr(0, path.find('/')));
}

// LangGraph's own requests: for the thread, to cancel a run, and for a run's status.
inline Json answer_as_graph(const Json& effect, Scene& scene, Backend& backend) {
  if (scene.fault())
    return scene.dice.one_in(3) ? Json().set("error", "reset") : refusal(scene.dice.one_in(2) ? 401 : 503);
  if (asks_for_thread(effect))
    return backend.graph().messages().size() == 0 ? refusal(404) : Json().set("value", backend.graph().state());
  const std::string run_id = run_in_path(effect.string("path"));
  if (!scene.ledger.runs.contains(run_id)) return refusal(404);
  if (effect.is("method", "POST")) {
    // Some servers refuse to cancel a run that is over.
    if (!backend.stop(run_id) && scene.dice.one_in(2)) return refusal(404);
    return scene.fault() ? Json().set("error", "reset") : Json().set("value", Json::object());
  }
  const TrueRun& run = scene.ledger.runs.at(run_id);
  const char* status = !run.over ? "running" : run.finished ? "success" : run.stopped ? "interrupted" : "error";
  return Json().set("value", Json().set("status", status));
}

// What the page's own routes say: those of the server kit, and those for feedback and undo.
inline Json answer_as_app(const Json& effect, Scene& scene, Backend& backend) {
  Ledger& ledger = scene.ledger;
  const std::string call_id = effect["toolCallId"].text();
  const std::string run_id = effect["runId"].text();
  if (scene.fault()) return refusal(scene.dice.one_in(2) ? 401 : 404);
  if (effect.is("type", "cancel") && scene.fault()) {
    // Another instance, which never saw the run, has nothing running and may well say so.
    if (ledger.runs.contains(run_id)) ledger.runs[run_id].disowned = true;
    Json account = Json().set_bool("stopped", scene.dice.one_in(2)).set("operations", Json::array());
    return Json().set("value", account.set_bool("unknown", true));
  }
  Json value = Json::object();
  if (effect.is("type", "undoTool")) ledger.calls[call_id].undone = true;
  if (effect["event"].is("type", "thumb")) ledger.rated.insert(effect["event"]["message_id"].text());
  if (effect.is("type", "cancel")) value = backend.cancel(run_id);
  if (effect.is("type", "lookup")) value = scene.fault() ? value.set("status", "unknown") : backend.look_up(call_id);
  // The work may be done and its answer lost.
  const bool lost = (effect.is("type", "cancel") || effect.is("type", "lookup")) && scene.fault();
  return lost ? Json().set("error", "reset") : Json().set("value", value);
}

}  // namespace runglass::simulation
