#include "thread/feedback.hpp"

#include <algorithm>
#include <utility>

namespace runglass {
namespace {

// The page's `implicitFeedback` chooses among the types that the user does not send on purpose.
bool is_wanted(const Config& config, std::string_view type) {
  const bool is_implicit = type == "copy" || type == "regenerate" || type == "edit";
  const auto names_it = [type](const Json& chosen) { return chosen.string() == type; };
  return !is_implicit || !config.implicit_feedback.is_array() ||
         std::ranges::any_of(config.implicit_feedback, names_it);
}

// The server may have sent more of an answer that was cut off than the page showed, so a review needs the page's
// account: how much text it had, and what it knew of each call. That of a whole answer is absent.
Json shown_of_cut_answer(const Message& message) {
  bool was_cut = message.status == MessageStatus::interrupted || message.status == MessageStatus::error;
  std::size_t bytes = 0;
  Json calls = Json::array();
  for (const Part* part : message.parts) {
    was_cut = was_cut || part->cut_off;
    if (is_prose(part->kind)) bytes += part->text.size();
    if (part->call)
      calls.add(Json::Kind::object).set("toolCallId", part->id).set("status", name_of(part->call->status));
  }
  Json shown;
  if (!was_cut) return shown;
  shown.set("status", name_of(message.status)).set_number("textBytes", static_cast<double>(bytes));
  return shown.set("calls", std::move(calls));
}

// The ids, type, time and content identify the event, so the server stores a repeat once.
EffectId send_feedback(State& state, const Message& message, const action::GiveFeedback& feedback) {
  if (!is_wanted(state.config, feedback.type)) return 0;
  Json event;
  event.set("trace_id", message.trace_id).set("message_id", message.server_id);
  event.set("type", feedback.type).set("value", feedback.value).set_if_any("reason", feedback.reason);
  event.set("timestamp", format_instant(wall_clock(state))).set("shown", shown_of_cut_answer(message));
  return emit(state, effect::Feedback{std::move(event)});
}

}  // namespace

bool takes_feedback(const State& state, const Message& message) {
  return state.config.can_send_feedback && message.role == Role::assistant && !message.server_id.empty() &&
         !message.trace_id.empty();
}

const char* give_feedback(State& state, const action::GiveFeedback& feedback) {
  Message* const message = state.tree.find_message(feedback.message_id);
  if (message == nullptr) return "no message has that id";
  if (!takes_feedback(state, *message))
    return "it needs the `feedback` option, and a trace id and message id from the backend";
  if (feedback.type.empty()) return "the feedback has no type";

  const EffectId effect = send_feedback(state, *message, feedback);
  if (feedback.type == "thumb") {
    message->feedback_effect = effect;
    message->feedback.set("value", feedback.value).set("status", "sending");
    state.tree.touch_fields(*message);
  }
  return nullptr;
}

void report_regeneration(State& state, const Message& prompt) {
  if (prompt.shown_child == nullptr || !takes_feedback(state, *prompt.shown_child)) return;
  send_feedback(state, *prompt.shown_child, {.type = "regenerate", .value = Json::of_bool(true)});
}

void on_feedback_reply(State& state, const report::Reply& reply) {
  for (const auto& message : state.tree.messages()) {
    if (message->feedback_effect != reply.id) continue;
    message->feedback.set("status", reply.error ? "failed" : "sent");
    state.tree.touch_fields(*message);
    if (reply.error) diagnose(state, "feedback_failed", *reply.error);
  }
}

}  // namespace runglass
