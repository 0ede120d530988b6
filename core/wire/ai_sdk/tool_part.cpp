#include "wire/ai_sdk/tool_part.hpp"

#include <utility>

#include "base/text.hpp"

namespace runglass::ai_sdk {
namespace {

Json question_of(const Part& part) {
  const Approval& approval = part.call->approval;
  Json question = approval.opaque;
  return std::move(question.set("id", approval.asker == Approval::Asker::server ? approval.id : part.call->shown_id));
}

// What became of the call outranks a denial that came too late.
Answer shown_answer(const ToolCall& call) {
  const Approval& approval = call.approval;
  if (approval.asker == Approval::Asker::nobody) return {};
  const bool is_news = is_open(call.status) && !call.preliminary;
  if (approval.decision == Approval::Decision::approved && call.status != ToolStatus::rejected) {
    return {Answer::Kind::approved, is_news, approval.reason};
  }
  const bool denied = call.status == ToolStatus::rejected || approval.declined;
  return denied ? Answer{Answer::Kind::denied, is_news, approval.reason} : Answer{};
}

}  // namespace

Json tool_part(const Part& part, Outcome outcome, const Answer& answer) {
  Json written = part.opaque;
  written.erase("dynamic");
  if (part.opaque["dynamic"].is_true()) {
    written.set("type", "dynamic-tool").set("toolName", part.call->name);
  } else {
    written.set("type", concat({"tool-", part.call->name}));
  }
  written.set("toolCallId", part.id);

  if (outcome.kind == Outcome::Kind::declined && answer.kind != Answer::Kind::denied) {
    outcome.kind = Outcome::Kind::failure;
  }
  const Wording wording = wording_of(outcome.kind);
  written.set("state", answer.is_news && wording.member == nullptr ? "approval-responded" : wording.state);
  if (answer.kind != Answer::Kind::none) {
    Json approval = question_of(part);
    approval.set_bool("approved", answer.kind == Answer::Kind::approved).set_if_any("reason", answer.reason);
    written.set("approval", std::move(approval));
  }
  if (wording.member != nullptr) written.set(wording.member, std::move(outcome.value));
  return written;
}

Json shown_tool_part(const Part& part) {
  const ToolCall& call = *part.call;
  Outcome outcome{Outcome::Kind::pending, {}};
  if (call.status == ToolStatus::completed && !call.resolved_by_user()) {
    outcome.kind = Outcome::Kind::result;
  } else if (call.outcome_unknown()) {
    outcome = {Outcome::Kind::unknown, Json::of_string(unknown_words)};
  } else if (call.status != ToolStatus::cancelling) {
    // The app may store its messages, and the core knows its own sentences when it reads them back as history.
    outcome = outcome_of(call);
  }
  const bool is_pending = outcome.kind == Outcome::Kind::pending;
  if (is_pending && call.preliminary) outcome.kind = Outcome::Kind::result;
  const Answer answer = shown_answer(call);
  Json shown = tool_part(part, std::move(outcome), answer);
  shown.set_if_true("preliminary", is_pending && call.preliminary);

  // No request carries a call in either of these states.
  if (call.status == ToolStatus::input_streaming) shown.set("state", "input-streaming");
  if (call.status == ToolStatus::awaiting_approval && answer.kind == Answer::Kind::none) {
    shown.set("state", "approval-requested").set("approval", question_of(part));
  }
  return shown;
}

}  // namespace runglass::ai_sdk
