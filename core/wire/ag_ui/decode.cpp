// The run, its spans and its state.
#include "base/text.hpp"
#include "wire/ag_ui/ag_ui.hpp"

namespace runglass {
namespace {

using namespace ag_ui;

void read_usage(const Json& event, EventSink& sink) {
  for (const Json& usage : event["usage"])
    sink.emit(UsageAdded{usage["inputTokens"].number(), usage["outputTokens"].number()});
}

void read_interrupt(const Json& interrupt, EventSink& sink) {
  const Json& schema = interrupt["responseSchema"];
  const Json& properties = schema["properties"];
  const bool about_a_call = !interrupt.string("toolCallId").empty() || interrupt.is("reason", "confirmation");
  const bool approval = properties["approved"].present() ||
                        (about_a_call && properties.size() == 0 && !interrupt.is("reason", "input_required"));
  Json details = interrupt.pick({"responseSchema"});
  details.set_if_any("prompt", interrupt.string("message"));
  sink.emit(ApprovalRequested{.id = interrupt.string("id"),
                              .call_id = interrupt.string("toolCallId"),
                              .input = interrupt["metadata"],
                              .details = details,
                              .expires_at = parse_instant(interrupt.string("expiresAt")),
                              .wants_input = !approval,
                              .editable = properties["editedArgs"].present()});
}

void read_outcome(const Json& event, EventSink& sink) {
  const Json& outcome = event["outcome"];
  const std::string_view type = outcome.string("type");
  if (type == "cancelled") return sink.emit(RunCancelled{});
  // An outcome that cannot be read may have been a pause, so it is no success. Drafts of the protocol sent a bare word.
  const bool readable = type == "interrupt" ? outcome["interrupts"].is_array() && outcome["interrupts"].size() > 0
                                            : !outcome.has_value() || !type.empty() || outcome.string() == "success";
  if (!readable) return sink.emit(RunFailed{"malformed_event", "RUN_FINISHED has no valid outcome."});
  if (!type.empty() && type != "success" && type != "interrupt") sink.unknown_content(concat({"the outcome ", type}));
  for (const Json& interrupt : outcome["interrupts"]) read_interrupt(interrupt, sink);
  if (outcome.is("type", "interrupt")) return sink.emit(RunFinished{{}, Json::array()});
  const Json& pending = outcome["pendingToolCallIds"];
  sink.emit(RunFinished{{}, pending.size() > 0 ? pending : Json::none()});
}

// A replay of stored runs shows how earlier questions were answered.
void read_input(const Json& input, EventSink& sink) {
  for (const Json& entry : input["resume"]) {
    const bool approved = entry.is("status", "resolved") && !entry["payload"]["approved"].is_false();
    sink.emit(ApprovalResolved{entry.string("interruptId"), approved, entry["payload"].string("reason")});
  }
  if (input["messages"].size() > 0) sink.merge_history(input["messages"], false);
}

// The patch without the operations that JSON Patch does not have.
Json known_operations(const Json& patch, EventSink& sink) {
  static constexpr const char* names[] = {"add", "remove", "replace", "move", "copy", "test"};
  Json known = patch;
  for (std::size_t index = known.size(); known.is_array() && index-- > 0;) {
    const Json& name = patch.at(index)["op"];
    if (!name.is_string() || index_in(names, name.string()) < std::size(names)) continue;
    sink.unknown_content(concat({"the patch operation ", name.string()}));
    known.remove(index);
  }
  return known;
}

// Strings that the schema requires, but that an event can be read without.
void check_fields(std::string_view type, const Json& event, EventSink& sink) {
  static constexpr const char* required[][2] = {{"SUBAGENT_", "subagentRunId"},
                                                {"SUBAGENT_STARTED", "name"},
                                                {"SUBAGENT_ERROR", "message"},
                                                {"STEP_", "stepName"},
                                                {"ACTIVITY_", "messageId"},
                                                {"ACTIVITY_", "activityType"},
                                                {"CUSTOM", "name"}};
  for (const auto& [start, field] : required) {
    if (type.starts_with(start) && !event[field].is_string()) sink.invalid(type, field);
  }
}

bool decode_data(std::string_view type, const Json& event, EventSink& sink) {
  static constexpr const char* types[] = {
      "STATE_SNAPSHOT", "STATE_DELTA", "MESSAGES_SNAPSHOT",         "ACTIVITY_SNAPSHOT",
      "ACTIVITY_DELTA", "CUSTOM",      "REASONING_ENCRYPTED_VALUE", "RAW"};
  static constexpr const char* payloads[] = {"snapshot", "delta", "messages",       "content",
                                             "patch",    "name",  "encryptedValue", "event"};
  const std::size_t index = index_in(types, type);
  if (index == std::size(types)) return false;
  const Json& payload = event[payloads[index]];
  if (!payload.present() || (type == "MESSAGES_SNAPSHOT" && !payload.is_array())) {
    sink.malformed(type);
  } else if (type == "STATE_SNAPSHOT") {
    sink.emit(StateReplaced{payload});
  } else if (type == "STATE_DELTA") {
    sink.emit(StatePatched{known_operations(payload, sink)});
  } else if (type == "MESSAGES_SNAPSHOT") {
    sink.merge_history(payload, true);
  } else if (type == "ACTIVITY_SNAPSHOT") {
    read_activity(event.string("messageId"), event, sink);
  } else if (type == "ACTIVITY_DELTA") {
    sink.emit(DataPatched{event.string("messageId"), known_operations(payload, sink)});
  } else if (type == "CUSTOM" && payload.string() == "source" && event["value"]["url"].is_string()) {
    // AG-UI has no event for a source, so this one stands in.
    Json fields = event["value"].pick({"url", "title", "passage"});
    sink.emit(
        PartAdded{PartKind::source, {}, fields.set("id", event["value"]["url"]), Json::none(), place_of({}, event)});
  } else if (type == "CUSTOM") {
    Json fields;
    sink.emit(PartAdded{PartKind::data,
                        {},
                        fields.set("name", payload.string()).set("data", event["value"]),
                        Json::none(),
                        place_of({}, event)});
  } else if (type == "RAW") {
    sink.emit(TransientData{"raw", event.pick({"event", "source"})});
  } else if (event.is("subtype", "tool-call")) {
    sink.emit(OpaqueAttached{PartKind::tool, event.string("entityId"), event.pick({"encryptedValue"})});
  } else {
    sink.emit(PartAdded{PartKind::opaque, event.string("entityId"), Json::none(), event.pick({"encryptedValue"})});
  }
  return true;
}

bool leaves_chunks_open(std::string_view type) {
  return type.ends_with("_CHUNK") || type.starts_with("ACTIVITY_") || type == "RAW" ||
         type == "REASONING_ENCRYPTED_VALUE" || type == "SUBAGENT_STARTED";
}

}  // namespace

void AgUi::begin_response(RequestKind /*kind*/) {
  stage_ = Stage::before_run;
  open_ = chunks_ = {};
}

void AgUi::decode(std::string_view /*name*/, const Json& data, EventSink& sink) {
  const std::string_view type = data.string("type");
  if (type.empty()) return sink.malformed("it has no type");
  const bool about_run = type.starts_with("RUN_");
  if (chunks_.size() > 0 && type != "RUN_STARTED" && !leaves_chunks_open(type)) {
    close_chunks(data.string("subagentRunId"), sink);
    while ((about_run || type == "MESSAGES_SNAPSHOT") && chunks_.size() > 0)
      close_chunks(std::string(chunks_.back().key()), sink);
  }
  if (stage_ != Stage::in_run && type != "RUN_STARTED" && type != "RUN_ERROR") {
    sink.out_of_order("An event came outside a run", type);
    if (stage_ == Stage::before_run) stage_ = Stage::in_run;
  }
  if (about_run && decode_run(type, data, sink)) return;
  if (!decode_stream(type, data, sink)) {
    if (!decode_span(type, data, sink) && !decode_data(type, data, sink)) return sink.unknown(type);
    check_fields(type, data, sink);
  }
  if (const Json& metadata = data["metadata"]; metadata["traceId"].is_string())
    sink.emit(TraceIdentified{metadata.string("traceId")});
}

bool AgUi::decode_run(std::string_view type, const Json& event, EventSink& sink) {
  const bool starts = type == "RUN_STARTED";
  if (!starts && type != "RUN_FINISHED" && type != "RUN_ERROR") return false;
  if (starts) {
    begin_response(RequestKind::none);
    thoughts_ = 0;
    sink.emit(RunStarted{event.string("runId")});
    const std::string_view version = event.string("protocolVersion");
    if (!version.empty() && version != "1.0" && !version.starts_with("0.")) {
      sink.emit(Irregularity{Irregularity::Kind::note, "newer_protocol",
                             concat({"The server speaks AG-UI ", version, ", which is read as 1.0."})});
    }
    read_input(event["input"], sink);
  }
  stage_ = starts ? Stage::in_run : Stage::after_run;
  sink.emit(MetadataMerged{event["metadata"], false});
  sink.emit(TraceIdentified{event["metadata"].string("traceId")});
  read_usage(event, sink);
  if (type == "RUN_ERROR") {
    sink.emit(RunFailed{event.string("code"), event.string("message")});
  } else if (!starts) {
    if (open_.size() > 0) sink.out_of_order("The run finished with something still open", open_.back().key());
    open_ = {};
    read_outcome(event, sink);
  }
  return true;
}

bool AgUi::decode_span(std::string_view type, const Json& event, EventSink& sink) {
  const std::string_view owner = event.string("subagentRunId");
  if (type == "STEP_STARTED" || type == "STEP_FINISHED") {
    const std::string_view name = event.string("stepName");
    note_span(type == "STEP_STARTED", "step", concat({name, " ", owner}), name, sink);
    if (type == "STEP_STARTED") sink.emit(StepStarted{});
    std::string_view phase;
    for (const Json& open : open_) {
      if (open.key().starts_with("step ")) phase = open.string();
    }
    sink.emit(PhaseChanged{phase});
  } else if (type == "SUBAGENT_STARTED") {
    note_span(true, "subagent", owner, {}, sink);
    const std::string_view parent = event.string("parentSubagentRunId");
    Json fields = event.pick({"description"});
    fields.set("id", owner).set("name", event.string("name")).set("status", "running");
    fields.set_if_any("toolCallId", event.string("parentToolCallId"));
    sink.emit(PartAdded{PartKind::subagent, owner, fields, Json::none(), {{}, parent}});
  } else if (type == "SUBAGENT_FINISHED" || type == "SUBAGENT_ERROR") {
    note_span(false, "subagent", owner, {}, sink);
    Json fields;
    fields.set("status", type == "SUBAGENT_ERROR"                   ? "error"
                         : event["outcome"].is("type", "suspended") ? "suspended"
                                                                    : "done");
    fields.set("output", event["result"]).set_if_any("error", event.string("message"));
    sink.emit(PartAdded{.kind = PartKind::subagent, .id = owner, .fields = fields, .only_updates = true});
  } else if (type == "REASONING_START" || type == "REASONING_END") {
    // These spans hold reasoning messages, and make nothing themselves.
    note_span(type == "REASONING_START", "span", event.string("messageId"), {}, sink);
  } else {
    return type == "THINKING_START" || type == "THINKING_END";
  }
  return true;
}

void AgUi::note_span(bool starts, const char* kind, std::string_view id, std::string_view note, EventSink& sink) {
  const std::string key = open_key(kind, id);
  if (open_.member(key).present() == starts) sink.out_of_order(starts ? "Started twice" : "Ended when not open", key);
  open_.erase(key);
  if (starts) open_.put(key, Json::of_string(note));
}

std::string ag_ui::open_key(const char* kind, std::string_view id) { return concat({kind, " ", id}); }

}  // namespace runglass
