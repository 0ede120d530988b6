#include <utility>

#include "base/text.hpp"
#include "wire/models/history_writer.hpp"
#include "wire/openai_chat/openai_chat.hpp"

namespace runglass {
namespace {

class ChatWriter final : public HistoryWriter {
 public:
  explicit ChatWriter(const State& state) : HistoryWriter(state) { keeps_to_strings_ = true; }

 private:
  void write_step(Step step) override {
    Json message;
    message.set("role", "assistant").set("content", Json(Json::Kind::null));
    std::string text = joined_text(step, PartKind::text);
    std::string field;  // The one that the reasoning came in.
    for (const Part* part : step) {
      if (part->kind == PartKind::opaque) message.merge(part->opaque, false);
      if (part->kind == PartKind::reasoning && !part->id.empty()) field = part->id;
      if (part->call) message.ensure("tool_calls", Json::Kind::array).push(write_call(*part));
    }
    if (results_.size() == 0 && text.empty()) return;
    // Servers that reason between calls need their reasoning back from the first call on, and a signature needs its
    // text. Others refuse a field that they did not send.
    has_calls_ = has_calls_ || results_.size() > 0;
    if (!field.empty() && (has_calls_ || message["reasoning_opaque"].present()))
      message.set(field.c_str(), joined_text(step, PartKind::reasoning));
    needs_reasoning_ = needs_reasoning_ || field == "reasoning_content" || message["reasoning_content"].present();
    if (messages_.back().is("role", "assistant")) {
      Json earlier = messages_.remove(messages_.size() - 1);
      text = concat({earlier.string("content"), text.empty() ? "" : "\n\n", text});
      earlier.merge(message, false);
      message = std::move(earlier);
    }
    add_answer(std::move(message.set_if_any("content", text)));
  }

  void add_answer(Json message) {
    if (has_calls_ && needs_reasoning_) message.ensure("reasoning_content", Json::Kind::string);
    messages_.push(std::move(message));
  }

  // Mistral and strict chat templates want an answer between a result or a prompt and the next prompt. Joining the two
  // would change what the model has been sent.
  void write_prompt(std::string_view id, const char* role, Json content) override {
    const Json& last = messages_.back();
    if (last.is("role", "tool") || (last.is("role", "user") && last.is("role", role)))
      add_answer(Json().set("role", "assistant").set("content", no_answer_words));
    HistoryWriter::write_prompt(id, role, std::move(content));
  }

  Json write_call(const Part& part) {
    const ToolCall& call = *part.call;
    const std::string id = unique_id(part);
    Json result;
    results_.push(result.set("role", "tool").set("tool_call_id", id).set("content", result_content(call, false)));
    const char* type = call.text_input ? "custom" : "function";
    Json encoded = part.opaque;
    Json& function = encoded.set("id", id).set("type", type).ensure(type, Json::Kind::object);
    function.set("name", call.name).set(call.text_input ? "input" : "arguments", outgoing_arguments(call));
    return encoded;
  }

  bool has_calls_ = false;
  bool needs_reasoning_ = false;
};

}  // namespace

Request OpenAiChat::encode(const State& state) const {
  Request request;
  Json& body = request.body.set("messages", ChatWriter(state).write_branch()).set_bool("stream", true);
  body.ensure("stream_options", Json::Kind::object).set_bool("include_usage", true);
  for (const Json& tool : offered_tools(state)) {
    body.ensure("tools", Json::Kind::array).push(Json::typed("function").set("function", tool));
  }
  add_run_address(state, body);
  return request;
}

}  // namespace runglass
