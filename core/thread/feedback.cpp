#include "thread/feedback.hpp"

#include <utility>

namespace runglass {
namespace {

// Ids, type, time and content are the event's identity: the server stores a repeat once.
EffectId send_feedback(State& state, const Message& message, const Json& feedback) {
  Json event;
  event.set("trace_id", message.trace_id).set("message_id", message.server_id);
  event.set("type", feedback["type"]).set("value", feedback["value"]).set_if_any("reason", feedback.string("reason"));
  event.set("timestamp", format_instant(wall_clock(state)));
  Json fields;
  return emit(state, EffectType::feedback, std::move(fields.set("event", std::move(event))));
}

}  // namespace

bool takes_feedback(const State& state, const Message& message) {
  return state.config.can_send_feedback && message.role == Role::assistant && !message.server_id.empty() &&
         !message.trace_id.empty();
}

const char* give_feedback(State& state, const Json& action) {
  Message* const message = state.tree.find_message(action.string("messageId"));
  if (message == nullptr) return "no message has that id";
  if (!takes_feedback(state, *message))
    return "it needs the `feedback` option, and a trace id and message id from the backend";
  const Json& feedback = action["feedback"];
  if (feedback.string("type").empty()) return "the feedback has no type";

  const EffectId effect = send_feedback(state, *message, feedback);
  if (feedback.is("type", "thumb")) {
    message->feedback_effect = effect;
    message->feedback.set("value", feedback["value"]).set("status", "sending");
    state.tree.touch_fields(*message);
  }
  return nullptr;
}

void report_regeneration(State& state, const Message& prompt) {
  if (prompt.shown_child == nullptr || !takes_feedback(state, *prompt.shown_child)) return;
  send_feedback(state, *prompt.shown_child, Json::typed("regenerate").set_bool("value", true));
}

void on_feedback_reply(State& state, EffectId id, const Json& reply) {
  for (const auto& message : state.tree.messages()) {
    if (message->feedback_effect != id) continue;
    message->feedback.set("status", reply["error"].present() ? "failed" : "sent");
    state.tree.touch_fields(*message);
    if (reply["error"].present()) diagnose(state, "feedback_failed", reply.string("error"));
  }
}

}  // namespace runglass
