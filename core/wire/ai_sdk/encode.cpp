#include <utility>

#include "base/text.hpp"
#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/outgoing.hpp"

namespace runglass {
namespace {

Json approval_of(const ToolCall& call, bool approved) {
  Json approval = call.approval.opaque;
  approval.set("id", call.approval.id).set_bool("approved", approved);
  return approval;
}

Json encode_call(const State& state, const Part& part) {
  const ToolCall& call = *part.call;
  Outcome outcome = outcome_of(call);
  const bool asked = call.approval.asker == Approval::Asker::server;
  Json encoded = part.opaque;
  encoded.erase("dynamic");
  if (part.opaque["dynamic"].is_true()) {
    encoded.set("type", "dynamic-tool").set("toolName", call.name);
  } else {
    encoded.set("type", concat({"tool-", call.name}));
  }
  encoded.set("toolCallId", part.id).set("input", outgoing_input(call));

  if (outcome.kind == Outcome::Kind::pending) {
    if (!carries_answer(state, call)) return std::move(encoded.set("state", "input-available"));
    return std::move(encoded.set("state", "approval-responded").set("approval", approval_of(call, true)));
  }
  // With no look-up to confirm that it never ran, it goes as a denial, which the server kit holds against its ledger.
  const bool unverified = outcome.kind == Outcome::Kind::never_ran && !call.resolved_by_user() &&
                          state.config.names_runs && !state.config.has_ledger;
  if ((outcome.kind == Outcome::Kind::declined || unverified) && asked) {
    const bool news = state.run.due == RequestKind::continuation && is_unanswered_question(call);
    encoded.set("state", news ? "approval-responded" : "output-denied");
    Json approval = approval_of(call, false);
    // What the server refused by itself, the user did not decline.
    approval.set_if_any(
        "reason", approval["isAutomatic"].is_true() ? std::string_view(call.approval.reason) : outcome.value.string());
    return std::move(encoded.set("approval", std::move(approval)));
  }
  const bool ran = outcome.is_tools_own();
  // A provider takes only its own results, so our words go as an ordinary call's.
  if (!ran || call.resolved_by_user()) encoded.erase("providerExecuted");
  if (ran && asked && call.approval.decision == Approval::Decision::approved)
    encoded.set("approval", approval_of(call, true));
  const bool succeeded = outcome.kind == Outcome::Kind::result;
  encoded.set("state", succeeded ? "output-available" : "output-error");
  return std::move(encoded.set(succeeded ? "output" : "errorText", std::move(outcome.value)));
}

Json encode_part(const State& state, const Part& part) {
  if (part.call) return encode_call(state, part);
  Json encoded = part.opaque;
  if (is_prose(part.kind)) {
    encoded.set("type", name_of(part.kind)).set("text", marked_text(part));
    if (part.kind == PartKind::reasoning) encoded.set_if_any("id", part.id);
    if (part.message->role == Role::assistant) encoded.set("state", "done");
  } else if (part.kind == PartKind::step) {
    encoded.set("type", "step-start");
  } else if (!encoded["type"].present()) {
    encoded = part.fields;
    encoded.set("type", "file");
  }
  return encoded;
}

Json encode_parts(const State& state, const Message& message) {
  Json parts = Json::array();
  const Part* previous = nullptr;
  for (const Part* part : outgoing_parts(message, true)) {
    // The SDK pairs calls with results by step, so a step that the stream did not mark is marked here.
    if (previous != nullptr && part->kind != PartKind::step && previous->kind != PartKind::step &&
        begins_step(*previous, *part)) {
      parts.push(Json::typed("step-start"));
    }
    parts.push(encode_part(state, *part));
    previous = part;
  }
  return parts;
}

// The message that the request goes on with, regenerates or edits.
std::string_view subject_of(const State& state, RequestKind kind) {
  const Message& answer = *state.run.answer;
  if (kind == RequestKind::edit) return answer.parent->wire_id();
  if (kind != RequestKind::regenerate) return outgoing_parts(answer).empty() ? std::string_view() : answer.wire_id();
  std::string_view replaced;
  for (const Message* sibling : answer.parent->children) {
    if (is_shown(*sibling)) replaced = sibling->wire_id();
  }
  return replaced;
}

}  // namespace

Request AiSdk::encode(const State& state) const {
  Json messages = Json::array();
  for (const Message* message : state.tree.branch()) {
    Json parts = encode_parts(state, *message);
    if (parts.size() == 0) continue;
    Json& encoded = messages.add(Json::Kind::object);
    encoded.set("id", message->wire_id()).set("role", name_of(message->role));
    encoded.set("metadata", message->metadata).set("parts", std::move(parts));
  }
  const RequestKind kind = request_kind(state);
  Request request;
  request.body.set("id", state.config.thread_id).set("messages", std::move(messages));
  request.body.set("trigger", kind == RequestKind::regenerate ? "regenerate-message" : "submit-message");
  request.body.set_if_any("messageId", subject_of(state, kind));
  add_run_address(state, request.body);
  return request;
}

}  // namespace runglass
