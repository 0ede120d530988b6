// What a paused graph asks for. The `opaque` of each question tells the encoder how to word the answer.
#include <algorithm>

#include "base/text.hpp"
#include "wire/langgraph/langgraph.hpp"

namespace runglass {
namespace {

const Json& either(const Json& object, const char* javascript_key, const char* python_key) {
  return object[javascript_key].present() ? object[javascript_key] : object[python_key];
}

bool allows_edit(const Json& request, const Json& action) {
  for (const Json& review : either(request, "reviewConfigs", "review_configs")) {
    if (either(review, "actionName", "action_name") != action["name"]) continue;
    return std::ranges::any_of(either(review, "allowedDecisions", "allowed_decisions"),
                               [](const Json& decision) { return decision.string() == "edit"; });
  }
  return false;
}

}  // namespace

void LangGraph::read_interrupts(const Json& interrupts, EventSink& sink) {
  if (!interrupts.is_array()) return;
  end_messages(sink);
  at_rest_ = true;
  if (!page_calls_.present()) page_calls_ = Json::array();
  for (const Json& interrupt : interrupts) {
    if (seen_[hash_of(interrupt.dump())]++ == 0) read_interrupt(interrupt, sink);
  }
  if (interrupts.size() > 0) return;
  // A breakpoint asks nothing. Ahead of a tool it stands for an approval.
  for (const Json& call : calls_) sink.emit(ApprovalRequested{call.key(), call.key()});
}

void LangGraph::read_interrupt(const Json& interrupt, EventSink& sink) {
  const Json& value = interrupt["value"];
  const std::string_view id = interrupt.string("id").empty() ? "interrupt" : interrupt.string("id");
  Json opaque;
  opaque.set("interrupt", id);

  const Json& actions = either(value, "actionRequests", "action_requests");
  if (actions.size() > 0) {
    opaque.set("editKey", value["actionRequests"].present() ? "editedAction" : "edited_action");
    for (const Json& action : actions) {
      Json details;
      sink.emit(ApprovalRequested{.id = concat({id, "-", std::to_string(&action - actions.begin())}),
                                  .call_id = claim_call(action),
                                  .name = action.string("name"),
                                  .input = action["args"],
                                  .details = details.set_if_any("prompt", action.string("description")),
                                  .opaque = opaque,
                                  .editable = allows_edit(value, action)});
    }
    return;
  }

  // The graph waits for the result of a tool that runs on the page, whether it says so or not.
  const Json& named = value.is("type", "tool") ? either(value, "toolCall", "tool_call") : Json::none();
  const auto* const offered = std::ranges::find_if(calls_, [this](const Json& call) {
    return offered_.member(call.string("name")).present() && !call["claimed"].is_true();
  });
  const Json& wanted = named.is_object() || offered == calls_.end() ? named : *offered;
  if (const std::string call_id = claim_call(wanted); !call_id.empty()) {
    page_calls_.push(Json::of_string(call_id));
    opaque.set_bool("byCallId", named["id"].is_string());
    return sink.emit(OpaqueAttached{PartKind::tool, call_id, opaque});
  }

  Json details;
  details.set_if_any("prompt", value.is_string() ? value.string() : first_string(value, {"question", "message"}));
  details.set("responseSchema", either(interrupt, "responseSchema", "response_schema"));
  sink.emit(ApprovalRequested{.id = id, .input = value, .details = details, .opaque = opaque, .wants_input = true});
}

// Finds the open call that an interrupt is about, and marks it so that no other interrupt gets it. An interrupt often
// has no call id, so the tool's name must match, and the id or else the arguments break a tie. Empty if none fits.
std::string LangGraph::claim_call(const Json& wanted) {
  Json* best = nullptr;
  int best_fit = -1;
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    Json& call = calls_.edit(index);
    const int fit = call.key() == wanted.string("id") ? 2 : static_cast<int>(call["args"] == wanted["args"]);
    if (call["claimed"].is_true() || call["name"] != wanted["name"] || fit <= best_fit) continue;
    best = &call;
    best_fit = fit;
  }
  return std::string(best == nullptr ? "" : best->set_bool("claimed", true).key());
}

}  // namespace runglass
