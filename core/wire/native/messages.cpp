// Requests, and the history that they carry: `{ id, role, content, files?, toolCalls? }` for each message.
#include <utility>

#include "base/text.hpp"
#include "wire/incoming.hpp"
#include "wire/models/history_writer.hpp"
#include "wire/native/native.hpp"

namespace runglass {
namespace {

Json encode_message(const Message& message) {
  const std::vector<const Part*> parts = outgoing_parts(message);
  Json encoded;
  if (parts.empty()) return encoded;
  encoded.set("id", message.wire_id()).set("role", name_of(message.role));
  encoded.set("content", joined_text(parts, PartKind::text));
  for (const Part* part : parts) {
    if (part->kind == PartKind::file) encoded.ensure("files", Json::Kind::array).push(part->fields);
    if (!part->call) continue;
    const ToolCall& call = *part->call;
    Json& entry = encoded.ensure("toolCalls", Json::Kind::array).add(Json::Kind::object);
    entry.set("id", part->id).set("name", call.name).set("input", outgoing_input(call));
    const Outcome outcome = told_outcome(call);
    entry.set(outcome.kind == Outcome::Kind::result ? "output" : "error", outcome.value);
  }
  return encoded;
}

Json decision_on(const State& state, const ToolCall& call) {
  const Approval& approval = call.approval;
  const bool approved = approval.decision == Approval::Decision::approved;
  Json decision;
  decision.set("threadId", state.config.thread_id).set("runId", call.run_id).set("approvalId", approval.id);
  decision.set("decision", approved ? "approved" : "denied");
  if (!approval.reason.empty() || approval.requested_input.present()) decision.set("reason", outcome_of(call).value);
  return decision;
}

}  // namespace

Request Native::encode(const State& state) const {
  Request request;
  Json& decisions = request.side_bodies;
  for (const Part* question : state.questions) {
    const ToolCall& call = *question->call;
    if (is_unanswered_question(call) && !call.approval.expired) decisions.push(decision_on(state, call));
  }
  if (state.run.due == RequestKind::continuation && decisions.size() > 0) {
    request.body = decisions.remove(decisions.size() - 1);
    return request;
  }
  Json history = Json::array();
  for (const Message* message : state.tree.branch()) {
    if (Json encoded = encode_message(*message); encoded.present()) history.push(std::move(encoded));
  }
  // A history that is only recited has an empty prompt.
  const bool ends_with_prompt = history.back().is("role", "user") && !state.run.answer->parent->parts.empty();
  const Json prompt = ends_with_prompt ? history.remove(history.size() - 1) : Json();
  request.body.set("threadId", state.config.thread_id);
  request.body.set("message", prompt.present() ? prompt.string("content") : continue_words);
  request.body.set("files", prompt["files"]).set("history", std::move(history));
  add_run_address(state, request.body);
  return request;
}

void Native::read_history(const Json& messages, EventSink& sink) const {
  for (const Json& message : messages) {
    const std::string id = id_in_history(messages, message);
    const Place place{id, {}, named(role_names, message.string("role"), Role::user)};
    sink.emit(RunStarted{{}, place.role == Role::assistant ? place.message_id : std::string_view()});
    for (const Json& call : message["toolCalls"]) {
      emit_call(sink, {.id = call.string("id"), .name = call.string("name"), .on_server = true}, call["input"], false);
      const bool failed = call["error"].has_value();
      if (failed || call["output"].present())
        emit_result(sink, call.string("id"), call[failed ? "error" : "output"], error_if(failed));
    }
    emit_text(sink, PartKind::text, id, place, message.string("content"));
    for (const Json& file : message["files"]) {
      sink.emit(PartAdded{PartKind::file, {}, file.pick({"url", "mediaType", "filename"}), Json::none(), place});
    }
  }
}

}  // namespace runglass
