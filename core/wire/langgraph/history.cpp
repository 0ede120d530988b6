// LangChain's whole messages.
#include "wire/incoming.hpp"
#include "wire/langgraph/langgraph.hpp"

namespace runglass {
namespace langgraph {

std::string_view prose_of(const Json& message, PartKind kind, std::string& joined) {
  const Json& content = message["content"];
  const Json& plain = kind == PartKind::text ? content : message["additional_kwargs"]["reasoning_content"];
  if (plain.is_string()) return plain.string();
  joined.clear();
  for (const Json& block : content) {
    if (kind == PartKind::text) {
      joined += block.is_string() ? block.string() : block.string("text");
      continue;
    }
    joined += first_string(block, {"thinking", "reasoning"});
    for (const Json& summary : block["summary"]) joined += summary.string("text");
  }
  return joined;
}

bool is_from_model(const Json& message) {
  const std::string_view type = first_string(message, {"type", "role"});
  return type == "ai" || type == "assistant" || type.starts_with("AIMessage");
}

void read_result(const Json& message, EventSink& sink) {
  const std::string_view id = message.string("tool_call_id");
  emit_result(sink, id, message["content"], error_if(message.is("status", "error")), true);
  sink.emit(OpaqueAttached{PartKind::tool, id, Json().set("result", message)});
}

}  // namespace langgraph

void LangGraph::read_history(const Json& messages, EventSink& sink) const {
  using namespace langgraph;
  std::string joined;
  for (const Json& message : messages) {
    const std::string id = id_in_history(messages, message);
    if (message["tool_call_id"].is_string()) {
      read_result(Json(message).set("id", id), sink);
      continue;
    }
    if (!is_from_model(message)) {
      read_prompt(id, first_string(message, {"type", "role"}), message["content"], sink);
      continue;
    }
    for (const PartKind kind : {PartKind::reasoning, PartKind::text}) {
      if (const std::string_view text = prose_of(message, kind, joined); !text.empty()) {
        emit_text(sink, kind, id, {id}, text);
      }
    }
    // Kept whole for when its branch is sent again, as its blocks may be signed.
    const Json whole = Json().set("message", message);
    sink.emit(OpaqueAttached{PartKind::text, id, whole});
    for (const Json& call : message["tool_calls"]) {
      emit_call(sink, {call.string("id"), call.string("name"), {id}}, call["args"], false);
      if (&call == message["tool_calls"].begin()) sink.emit(OpaqueAttached{PartKind::tool, call.string("id"), whole});
    }
  }
}

}  // namespace runglass
