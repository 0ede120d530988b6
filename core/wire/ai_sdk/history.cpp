#include "base/text.hpp"
#include "thread/model_words.hpp"
#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/ai_sdk/parts.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

using namespace ai_sdk;

void read_tool_part(const Json& part, std::string_view name, EventSink& sink) {
  const ToolStarted start = tool_start(part, name);
  sink.emit(start);
  read_tool_extras(part, "callProviderMetadata", sink);
  if (part.is("state", "input-streaming")) return sink.emit(ToolInputDelta{start.id, part.string("rawInput")});
  sink.emit(ToolInputEnded{start.id, part[part["input"].present() ? "input" : "rawInput"]});
  if (const Json& approval = part["approval"]; approval.is_object()) {
    read_approval(start.id, approval, sink);
    if (part.is("state", "output-denied") && status_in_words(approval.string("reason")) == ToolStatus::cancelled) {
      return emit_result(sink, start.id, approval["reason"], ResultFlag::error);
    }
    if (approval["approved"].has_value()) {
      sink.emit(ApprovalResolved{approval.string("id"), approval["approved"].is_true(), approval.string("reason")});
    }
  }
  if (part.is("state", "output-available")) {
    sink.emit(ToolResult{start.id, part["preliminary"].is_true() ? ToolStatus::running : ToolStatus::completed,
                         part["output"]});
  } else if (part.is("state", "output-error")) {
    emit_result(sink, start.id, part["errorText"], ResultFlag::error);
  } else if (part.is("state", "output-denied")) {
    sink.emit(ToolResult{start.id, ToolStatus::rejected});
  }
}

void read_part(const Json& part, const Place& place, EventSink& sink) {
  const std::string_view type = part.string("type");
  if (type == "text" || type == "reasoning") {
    const PartKind kind = type == "text" ? PartKind::text : PartKind::reasoning;
    emit_text(sink, kind, part.string("id"), place, part.string("text"), part.is("state", "streaming"));
    read_text_extras(kind, part.string("id"), part, sink);
  } else if (type == "step-start") {
    sink.emit(StepStarted{part});
  } else if (type == "dynamic-tool" || type.starts_with("tool-")) {
    read_tool_part(part, type == "dynamic-tool" ? part.string("toolName") : type.substr(5), sink);
  } else if (!read_whole_part(part, place, sink)) {
    sink.unknown(type);
  }
}

}  // namespace

void AiSdk::read_history(const Json& messages, EventSink& sink) const {
  for (const Json& message : messages) {
    const Place place{message.string("id"), {}, named(role_names, message.string("role"), Role::user)};
    sink.emit(RunStarted{{}, place.role == Role::assistant ? place.message_id : std::string_view()});
    for (const Json& part : message["parts"]) read_part(part, place, sink);
    if (!message["parts"].is_array()) emit_text(sink, PartKind::text, {}, place, message.string("content"));
    if (place.role == Role::assistant) {
      Usage counted;
      read_metadata(message["metadata"], counted, sink);
    } else {
      sink.emit(MetadataMerged{message["metadata"]});
    }
  }
}

}  // namespace runglass
