// Whole messages, and what events share with them.
#include "base/text.hpp"
#include "wire/ag_ui/ag_ui.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

Json extras_of(const Json& source) {
  Json extras = source.pick({"name", "metadata", "encryptedValue", "subagentRunId"});
  if (source.is("role", "developer")) extras.set("role", "developer");
  return extras;
}

bool is_known_part(const Json& part, EventSink& sink) {
  static constexpr const char* types[] = {"text", "image", "audio", "video", "document", "binary"};
  const bool known = index_in(types, part.string("type")) < std::size(types);
  if (!known) sink.unknown_content(concat({"the part ", part.string("type")}));
  return known;
}

}  // namespace

namespace ag_ui {

bool is_text_role(std::string_view role) {
  return role == "developer" || index_in(role_names, role) < std::size(role_names);
}

Place place_of(std::string_view message_id, const Json& source) {
  const Role role =
      source.is("role", "developer") ? Role::system : named(role_names, source.string("role"), Role::assistant);
  return {message_id, source.string("subagentRunId"), role};
}

void read_result(const Json& source, const Json& message_id, EventSink& sink) {
  const std::string_view id = source.string("toolCallId");
  const Json& flag = source["error"].has_value() ? source["error"] : source["metadata"]["error"];
  const bool failed = flag.has_value() && !flag.is_false();
  const std::string_view said = error_message(flag);
  Json result = source.pick({"content", "metadata", "encryptedValue", "subagentRunId"});
  // A list of values with no type is no list of parts, but some server's own result.
  for (std::size_t index = result["content"].size(); result["content"].is_array() && index-- > 0;) {
    const Json& part = result["content"].at(index);
    if (part["type"].is_string() && !is_known_part(part, sink))
      result.ensure("content", Json::Kind::array).remove(index);
  }
  if (failed && source["metadata"].is("outcome", "cancelled") && source.is("type", "TOOL_CALL_RESULT")) {
    sink.emit(ToolResult{id, ToolStatus::cancelled});
  } else {
    emit_result(sink, id, said.empty() ? result["content"] : Json::of_string(said), error_if(failed), true);
  }
  Json opaque;
  sink.emit(OpaqueAttached{PartKind::tool, id,
                           opaque.set("result", std::move(result.set_if_any("id", message_id.string())))});
}

void attach_extras(PartKind kind, std::string_view id, const Json& source, EventSink& sink) {
  Json extras = extras_of(source);
  if (extras.size() > 0) sink.emit(OpaqueAttached{kind, id, extras, true});
  if (kind == PartKind::text && place_of(id, source).role == Role::assistant)
    sink.emit(MetadataMerged{source["metadata"], false});
}

void read_activity(std::string_view id, const Json& source, EventSink& sink) {
  Json fields;
  fields.set("name", source.string("activityType")).set("id", id).set("data", source["content"]);
  sink.emit(PartAdded{PartKind::data, id, fields, Json::none(), place_of(id, source), source["replace"].is_false()});
}

}  // namespace ag_ui

namespace {

using namespace ag_ui;

void read_content_part(const Json& part, const Place& place, EventSink& sink) {
  if (part.is("type", "text")) return emit_text(sink, PartKind::text, place.message_id, place, part.string("text"));
  if (!is_known_part(part, sink)) return;
  // This older form goes back as today's.
  if (part.is("type", "binary") && (part["url"].present() || part["data"].present()))
    return sink.emit(PartAdded{PartKind::file, {}, describe_file(part), Json::none(), place});
  const Json& source = part["source"];
  Json fields;
  fields.set("mediaType", source.string("mimeType")).set_if_any("filename", part["metadata"].string("filename"));
  if (source.is("type", "url")) fields.set("url", source["value"]);
  if (source.is("type", "data"))
    fields.set("url", concat({"data:", source.string("mimeType"), ";base64,", source.string("value")}));
  sink.emit(PartAdded{PartKind::file, {}, fields, part, place});
}

void read_message(const Json& message, EventSink& sink) {
  const std::string_view id = message.string("id");
  if (message.is("role", "tool")) return read_result(message, message["id"], sink);
  if (message.is("role", "activity")) return read_activity(id, message, sink);
  if (const std::string_view role = message.string("role"); !role.empty() && role != "reasoning" && !is_text_role(role))
    return sink.unknown_content(concat({"the role ", role}));
  const Place place = place_of(id, message);
  const PartKind kind = message.is("role", "reasoning") ? PartKind::reasoning : PartKind::text;
  if (place.role != Role::assistant) sink.emit(RunStarted{});
  for (const Json& part : message["content"]) read_content_part(part, place, sink);
  if (!message.string("content").empty() || kind == PartKind::reasoning) {
    emit_text(sink, kind, id, place, message.string("content"));
    attach_extras(kind, id, message, sink);
  } else if (place.role == Role::assistant) {
    sink.emit(PartAdded{PartKind::opaque, id, Json::none(), extras_of(message)});
  }
  if (place.role == Role::assistant) sink.emit(TraceIdentified{message["metadata"].string("traceId")});
  for (const Json& call : message["toolCalls"]) {
    emit_call(sink, {call.string("id"), call["function"].string("name"), place}, call["function"]["arguments"], true);
    attach_extras(PartKind::tool, call.string("id"), call, sink);
  }
}

}  // namespace

void AgUi::read_history(const Json& messages, EventSink& sink) const {
  for (const Json& message : messages) read_message(message, sink);
}

}  // namespace runglass
