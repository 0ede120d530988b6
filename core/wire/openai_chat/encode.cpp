#include <utility>

#include "wire/models/history_writer.hpp"
#include "wire/openai_chat/openai_chat.hpp"

namespace runglass {
namespace {

class ChatWriter final : public HistoryWriter {
 public:
  using HistoryWriter::HistoryWriter;

 private:
  void write_step(Step step) override {
    Json message;
    message.set("role", "assistant").set("content", Json(Json::Kind::null));
    message.set_if_any("content", joined_text(step, PartKind::text));
    for (const Part* part : step) {
      if (part->kind == PartKind::opaque) message.merge(part->opaque, false);
      if (part->call) message.ensure("tool_calls", Json::Kind::array).push(write_call(*part));
    }
    if (results_.size() == 0 && !message["content"].is_string()) return;
    // Servers that reason between calls need that reasoning back, and others refuse a field they did not send.
    const Part& first = *step.front();
    if (results_.size() > 0 && first.kind == PartKind::reasoning && !first.id.empty()) {
      message.set(first.id.c_str(), joined_text(step, PartKind::reasoning));
    }
    messages_.push(std::move(message));
  }

  Json write_call(const Part& part) {
    const ToolCall& call = *part.call;
    const std::string id = unique_id(part);
    Json result;
    results_.push(result.set("role", "tool").set("tool_call_id", id).set("content", result_text(call, false)));
    const char* type = call.text_input ? "custom" : "function";
    Json encoded = part.opaque;
    Json& function = encoded.set("id", id).set("type", type).ensure(type, Json::Kind::object);
    function.set("name", call.name).set(call.text_input ? "input" : "arguments", outgoing_arguments(call));
    return encoded;
  }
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
