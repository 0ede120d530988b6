#include <utility>

#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/ai_sdk/tool_part.hpp"
#include "wire/outgoing.hpp"

namespace runglass {
namespace {

Json encode_call(const State& state, const Part& part) {
  using ai_sdk::Answer;
  const ToolCall& call = *part.call;
  Outcome outcome = told_outcome(call);
  const bool asked = call.approval.asker == Approval::Asker::server;
  // With no look-up to confirm that it never ran, it goes as a denial, which the server kit holds against its ledger.
  const bool unverified = outcome.kind == Outcome::Kind::never_ran && !outcome.users_word && state.config.names_runs &&
                          !state.config.has_ledger;
  if (unverified && asked) outcome.kind = Outcome::Kind::declined;

  Answer answer;
  std::string reason;
  if (outcome.kind == Outcome::Kind::pending) {
    if (carries_answer(state, call)) answer = {Answer::Kind::approved, true};
  } else if (outcome.kind == Outcome::Kind::declined && asked) {
    // What the server refused by itself, the user did not decline.
    reason = call.approval.opaque["isAutomatic"].is_true() ? call.approval.reason : outcome.value.string();
    answer = {Answer::Kind::denied, state.run.due == RequestKind::continuation && is_unanswered_question(call), reason};
  } else if (outcome.is_tools_own() && asked && call.approval.decision == Approval::Decision::approved) {
    answer = {Answer::Kind::approved};
  }
  const bool is_in_our_words = outcome.kind != Outcome::Kind::pending && answer.kind != Answer::Kind::denied &&
                               (!outcome.is_tools_own() || outcome.users_word);
  Json encoded = ai_sdk::tool_part(part, std::move(outcome), answer);
  // A provider takes only its own results, so our words go as an ordinary call's.
  if (is_in_our_words) encoded.erase("providerExecuted");
  return std::move(encoded.set("input", outgoing_input(call)));
}

Json encode_part(const State& state, const Part& part) {
  if (part.call) return encode_call(state, part);
  Json encoded = part.opaque;
  if (is_prose(part.kind)) {
    encoded.set("type", name_of(part.kind)).set("text", marked_text(part));
    encoded.merge(part.fields.pick({"providerMetadata"}), false);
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
  add_other_calls(state, request.body);
  return request;
}

}  // namespace runglass
