#include <map>
#include <utility>

#include "base/text.hpp"
#include "wire/ag_ui/ag_ui.hpp"
#include "wire/outgoing.hpp"
#include "wire/result_files.hpp"

namespace runglass {
namespace {

Json encode_file(const Json& fields) {
  const std::string_view media_type = fields.string("mediaType");
  const std::string_view url = fields.string("url");
  const std::string_view family = media_type.substr(0, media_type.find('/'));
  const std::string_view content = inline_content(url);
  Json source = Json::typed(content.empty() ? "url" : "data");
  source.set("value", content.empty() ? url : content).set("mimeType", media_type);
  Json encoded;
  encoded.set("type", family == "image" || family == "audio" || family == "video" ? family : "document");
  encoded.set("source", std::move(source));
  if (fields["filename"].present()) encoded.set("metadata", fields.pick({"filename"}));
  return encoded;
}

// Splits each turn back into the messages that the server made of it, each result right behind its call.
class MessageWriter {
 public:
  explicit MessageWriter(const State& state) : state_(state) {}

  void write(const Message& message) {
    const std::vector<const Part*> parts = outgoing_parts(message);
    if (parts.empty()) return;
    if (message.role != Role::assistant) return write_prompt(message, parts);
    for (const Part* part : parts) {
      if (part->call) {
        write_call(*part);
      } else if (is_bare_note(*part) && current_["toolCalls"].present()) {
        const std::string_view said = current_.string("content");
        current_.set("content", concat({said, said.empty() ? "" : "\n\n", marked_text(*part)}));
      } else if (is_prose(part->kind)) {
        begin(*part, part->origin).set("content", marked_text(*part)).merge(part->opaque, false);
      }
    }
    flush();
  }

  Json take() { return std::move(messages_); }

 private:
  // Message ids must be unique in a request, but a server may have reused one. A repeat gets a suffix.
  std::string unique(std::string_view id, const Part& part) {
    const bool fresh = !id.empty() && ids_[hash_of(id)]++ == 0;
    return fresh ? std::string(id)
                 : concat({id.empty() ? part.message->id : id, "~", std::to_string(part.key), "-",
                           std::to_string(ids_[hash_of(id)]++)});
  }

  void write_prompt(const Message& message, const std::vector<const Part*>& parts) {
    Json content = Json::array();
    const Part& first = *parts.front();
    Json& encoded = messages_.add(Json::Kind::object);
    encoded.set("id", unique(first.origin.empty() ? message.id : first.origin, first))
        .set("role", name_of(message.role));
    encoded.set("metadata", message.metadata);
    for (const Part* part : parts) {
      if (part->kind == PartKind::file)
        content.push(part->opaque.size() > 0 ? part->opaque : encode_file(part->fields));
      if (part->kind != PartKind::text) continue;
      // A note joins a lone text, as some servers take only a string.
      std::string text;
      if (is_bare_note(*part) && content.size() == 1 && content.back().is("type", "text"))
        text = content.remove(0).string("text");
      add_paragraph(text, marked_text(*part));
      content.push(std::move(Json::typed("text").set("text", text)));
      encoded.merge(part->opaque, false);
    }
    encoded.set("content", content.size() == 1 && content.back().is("type", "text") ? content.back()["text"] : content);
  }

  Json& begin(const Part& part, std::string_view id) {
    flush();
    first_ = &part;
    current_.set("id", unique(id, part)).set("role", part.kind == PartKind::reasoning ? "reasoning" : "assistant");
    if (part.subagent != nullptr) current_.set("subagentRunId", part.subagent->id);
    if (const Part* extras = state_.tree.find_part(PartKind::opaque, id);
        extras != nullptr && extras->message == part.message) {
      current_.merge(extras->opaque, false);
    }
    return current_;
  }

  bool joins_current(const Part& part) const {
    if (first_ == nullptr || first_->kind == PartKind::reasoning || part.origin.empty()) return false;
    // Two calls with one id cannot share a message, or their results could not be told apart.
    return part.origin == first_->origin &&
           (results_.size() == 0 || (!begins_step(*first_, part) && part.call->shown_id == part.id));
  }

  void write_call(const Part& part) {
    const ToolCall& call = *part.call;
    if (!joins_current(part)) begin(part, part.origin.empty() ? part.id : part.origin);
    Json function;
    function.set("name", call.name).set("arguments", outgoing_arguments(call));
    Json encoded = part.opaque.pick({"encryptedValue", "metadata"});
    encoded.set("id", part.id).set("type", "function").set("function", std::move(function));
    current_.ensure("toolCalls", Json::Kind::array).push(std::move(encoded));

    // The server writes the result of a call whose interrupt this request resolves.
    const Outcome outcome = told_outcome(call);
    if (outcome.kind == Outcome::Kind::pending || carries_answer(state_, call)) return;
    const bool from_server = outcome.is_tools_own() && !outcome.users_word;
    Json result = from_server ? part.opaque["result"] : Json();
    const std::string id(part.opaque["result"]["id"].is_string() ? part.opaque["result"].string("id")
                                                                 : concat({part.id, "-result"}));
    result.set("id", unique(id, part)).set("role", "tool").set("toolCallId", part.id);
    for (const Json& piece : result["content"].present() ? Json() : split_files_from(outcome.value)) {
      result.ensure("content", Json::Kind::array)
          .push(piece.is_string() ? Json::typed("text").set("text", piece) : encode_file(piece));
    }
    if (!result["content"].is_array())
      result.set("content", (result["content"].present() ? result["content"] : outcome.value).text());
    if (outcome.kind != Outcome::Kind::result) {
      result.set("error", outcome.value).ensure("metadata", Json::Kind::object).set("error", outcome.value);
    }
    results_.push(std::move(result));
  }

  void flush() {
    if (first_ == nullptr) return;
    messages_.push(std::exchange(current_, {}));
    for (std::size_t index = 0; index < results_.size(); ++index) messages_.push(std::move(results_.edit(index)));
    results_ = {};
    first_ = nullptr;
  }

  const State& state_;
  Json messages_ = Json::array();
  Json current_;
  Json results_;
  const Part* first_ = nullptr;
  std::map<std::uint64_t, std::uint64_t> ids_;
};

Json resume_entry(const State& state, const ToolCall& call) {
  Json entry;
  entry.set("interruptId", call.approval.id).set("status", carries_answer(state, call) ? "resolved" : "cancelled");
  if (!carries_answer(state, call)) {
    // A bare `cancelled` would claim that the call never ran. If it may have, the entry says so.
    if (may_have_run(call) && !call.approval.declined && !call.card_only())
      entry.set("metadata", Json().set("outcome", "unknown"));
    return entry;
  }
  if (call.approval.decision == Approval::Decision::answered) return std::move(entry.set("payload", call.output));
  const bool approved = call.approval.decision == Approval::Decision::approved;
  Json& payload = entry.ensure("payload", Json::Kind::object).set_bool("approved", approved);
  if (!approved) payload.set("reason", outcome_of(call).value);
  if (approved && call.approval.edited) payload.set("editedArgs", call.input.value());
  return entry;
}

}  // namespace

Request AgUi::encode(const State& state) const {
  MessageWriter writer(state);
  for (const Message* message : state.tree.branch()) writer.write(*message);

  Request request;
  Json& body = request.body;
  body.set("threadId", state.config.thread_id).set("runId", state.run.id).set("protocolVersion", "1.0");
  body.set("state", state.shared.has_value() ? state.shared : Json::object()).set("messages", writer.take());
  body.set("tools", offered_tools(state)).set("context", Json::array()).set("forwardedProps", Json::object());
  for (const Part* question : state.questions) {
    if (is_unanswered_question(*question->call))
      body.ensure("resume", Json::Kind::array).push(resume_entry(state, *question->call));
  }
  add_run_address(state, body);
  add_other_calls(state, body);
  return request;
}

}  // namespace runglass
