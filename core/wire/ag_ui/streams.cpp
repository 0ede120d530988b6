// Text, reasoning and calls: each comes as start, content and end, or as chunks.
#include "base/text.hpp"
#include "wire/ag_ui/ag_ui.hpp"

namespace runglass {
namespace {

using namespace ag_ui;

const char* id_field(PartKind kind) { return kind == PartKind::tool ? "toolCallId" : "messageId"; }

void add_delta(PartKind kind, std::string_view id, std::string_view delta, EventSink& sink) {
  if (kind == PartKind::tool) return sink.emit(ToolInputDelta{id, delta});
  sink.emit(TextDelta{kind, id, delta});
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

PartKind kind_of_chunk(const Json& chunk) { return named(part_kind_names, chunk.string("kind"), PartKind::text); }

}  // namespace

bool AgUi::decode_stream(std::string_view type, const Json& event, EventSink& sink) {
  std::string_view step = type;
  const bool is_text = take_prefix(step, "TEXT_MESSAGE_");
  const bool is_tool = !is_text && take_prefix(step, "TOOL_CALL_");
  const bool is_thought = !is_text && take_prefix(step, "THINKING_TEXT_MESSAGE_");
  if (!is_text && !is_tool && !is_thought && !take_prefix(step, "REASONING_MESSAGE_")) return false;
  const PartKind kind = is_text ? PartKind::text : is_tool ? PartKind::tool : PartKind::reasoning;

  std::string_view id = event.string(id_field(kind));
  std::string thought_id;  // The older events have no id.
  if (is_thought) id = thought_id = "thinking-" + std::to_string(step == "START" ? ++thoughts_ : thoughts_);

  if (const Json& owner = event["subagentRunId"]; owner.is_string()) {
    const Json& opener = open_.member(open_key(name_of(kind), id));
    if (opener.present() && opener != owner) sink.out_of_order("An event names another sub-agent than its start", id);
  }
  if (step == "CONTENT" || step == "ARGS") {
    const Json& delta = event["delta"];
    if (id.empty() || !delta.is_string()) {
      sink.malformed(type);
    } else {
      add_delta(kind, id, delta.string(), sink);
    }
  } else if (step == "CHUNK") {
    decode_chunk(kind, event, sink);
  } else if (step != "START" && step != "END" && step != "RESULT") {
    return false;
  } else if (id.empty() || (is_tool && step == "START" && !event["toolCallName"].is_string())) {
    sink.malformed(type);
  } else if (step == "START") {
    start_stream(kind, id, event, sink);
  } else if (step == "END") {
    end_stream(kind, id, sink);
  } else {
    read_result(event, event["messageId"], sink);
  }
  if (event["metadata"].is_object() && step != "START" && step != "RESULT") attach_extras(kind, id, event, sink);
  return true;
}

void AgUi::start_stream(PartKind kind, std::string_view id, const Json& event, EventSink& sink) {
  open_.put(open_key(name_of(kind), id), Json::of_string(event.string("subagentRunId")));
  if (kind == PartKind::tool) {
    sink.emit(ToolStarted{id, event.string("toolCallName"), place_of(event.string("parentMessageId"), event)});
  } else {
    const Json& role = event["role"];
    const bool is_text = kind == PartKind::text;
    if (role.has_value() && !(is_text ? is_text_role(role.string()) : role.string() == "reasoning"))
      sink.invalid(event.string("type"), "role");
    sink.emit(TextStarted{kind, id, is_text ? place_of(id, event) : Place{id, event.string("subagentRunId")}, true});
  }
  attach_extras(kind, id, event, sink);
}

void AgUi::end_stream(PartKind kind, std::string_view id, EventSink& sink) {
  if (kind != PartKind::tool) {
    open_.erase(open_key(name_of(kind), id));
    return sink.emit(TextEnded{kind, id});
  }
  note_span(false, "tool", id, {}, sink);
  sink.emit(ToolInputEnded{id});
}

void AgUi::decode_chunk(PartKind kind, const Json& event, EventSink& sink) {
  const std::string_view owner = event.string("subagentRunId");
  const std::string_view id = event.string(id_field(kind));
  const Json& first = chunks_.member(owner);
  if (first.present() && kind_of_chunk(first) == kind && (id.empty() || id == first.string("id"))) {
    for (const char* key : {"role", "name", "toolCallName", "parentMessageId"}) {
      if (event[key].has_value() && first[key].present() && event[key] != first[key]) {
        sink.out_of_order("A chunk contradicts the first of its stream", key);
      }
    }
  } else {
    if (id.empty() || (kind == PartKind::tool && !event["toolCallName"].is_string()))
      return sink.malformed(event.string("type"));
    close_chunks(owner, sink);
    start_stream(kind, id, event, sink);
    chunks_.put(
        owner,
        event.pick({"role", "name", "toolCallName", "parentMessageId"}).set("kind", name_of(kind)).set("id", id));
  }
  add_delta(kind, chunks_.member(owner).string("id"), event.string("delta"), sink);
}

void AgUi::close_chunks(std::string_view owner, EventSink& sink) {
  const Json& first = chunks_.member(owner);
  if (!first.present()) return;
  end_stream(kind_of_chunk(first), first.string("id"), sink);
  chunks_.erase(owner);
}

}  // namespace runglass
