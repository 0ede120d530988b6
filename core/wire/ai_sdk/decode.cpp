#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/ai_sdk/parts.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

using namespace ai_sdk;

// Each of these takes what follows its prefix in the type, and returns false for a type that it does not know.

bool decode_text(PartKind kind, std::string_view step, const Json& chunk, EventSink& sink) {
  const std::string_view id = chunk.string("id");
  if (step == "delta") {
    const Json& delta = chunk["delta"];
    if (!delta.is_string()) {
      sink.malformed(chunk.string("type"));
      return true;
    }
    sink.emit(TextDelta{kind, id, delta.string()});
    if (chunk.size() == 3) return true;
  } else if (step == "start") {
    sink.emit(TextStarted{kind, id});
  } else if (step == "end") {
    sink.emit(TextEnded{kind, id});
  } else {
    return false;
  }
  read_text_extras(kind, id, chunk, sink);
  return true;
}

void decode_approval_request(const Json& chunk, EventSink& sink) {
  Json approval = chunk.pick({"signature", "isAutomatic"});
  approval.set("id", chunk["approvalId"]).set("inputSchemaInput", chunk["inputSchemaInput"]);
  approval.set("descriptor", chunk["approvalDescriptor"]).set_if_any("requestReason", chunk.string("reason"));
  read_approval(chunk.string("toolCallId"), approval, sink);
}

// The protocol has no word for a call that never ran, so the server kit adds one to the error.
ToolStatus failed_or_cancelled(const Json& chunk) {
  return chunk.is("outcome", "cancelled") ? ToolStatus::cancelled : ToolStatus::failed;
}

bool decode_tool(std::string_view step, const Json& chunk, EventSink& sink) {
  const std::string_view id = chunk.string("toolCallId");
  const bool announces = step == "input-start" || step == "input-available" || step == "input-error";
  const char* needed = step == "input-delta"          ? "inputTextDelta"
                       : announces                    ? "toolName"
                       : step.starts_with("approval") ? "approvalId"
                                                      : "type";
  if (!chunk[needed].is_string() || (id.empty() && step != "approval-response")) {
    sink.malformed(chunk.string("type"));
  } else if (step == "input-delta") {
    sink.emit(ToolInputDelta{id, chunk.string(needed)});
  } else if (announces) {
    ToolStarted start = tool_start(chunk, chunk.string("toolName"));
    start.implied = step != "input-start";
    sink.emit(start);
    read_tool_extras(chunk, "callProviderMetadata", sink);
    if (start.implied) sink.emit(ToolInputEnded{id, chunk["input"]});
    if (step == "input-error") sink.emit(ToolResult{id, ToolStatus::failed, Json::none(), chunk.string("errorText")});
  } else if (step == "output-available" || step == "output-error") {
    const ToolStatus status = step == "output-error"           ? failed_or_cancelled(chunk)
                              : chunk["preliminary"].is_true() ? ToolStatus::running
                                                               : ToolStatus::completed;
    sink.emit(ToolResult{id, status, chunk["output"], chunk.string("errorText")});
    read_tool_extras(chunk, "resultProviderMetadata", sink);
  } else if (step == "output-denied") {
    sink.emit(ToolResult{id, ToolStatus::rejected});
  } else if (step == "approval-request") {
    decode_approval_request(chunk, sink);
  } else if (step == "approval-response") {
    sink.emit(
        ApprovalResolved{chunk.string("approvalId"), chunk["approved"].is_true(), chunk.string("reason"),
                         chunk.pick({"providerExecuted"}).set("callProviderMetadata", chunk["providerMetadata"])});
  } else {
    return false;
  }
  return true;
}

void decode_finish(const Json& chunk, EventSink& sink) {
  const std::string_view reason = chunk.string("finishReason");
  if (reason == "interrupted") return sink.emit(RunFailed{"model_interrupted", "The model's own stream was cut off."});
  if (reason == "error") return sink.emit(RunFailed{{}, "The model ended with an error."});
  sink.emit(finish_for(reason));
}

}  // namespace

void AiSdk::decode(std::string_view /*name*/, const Json& data, EventSink& sink) {
  const std::string_view type = data.string("type");
  if (type.starts_with("text-") && decode_text(PartKind::text, type.substr(5), data, sink)) return;
  if (type.starts_with("tool-") && decode_tool(type.substr(5), data, sink)) return;
  if (type.starts_with("reasoning-") && decode_text(PartKind::reasoning, type.substr(10), data, sink)) return;
  if (type == "start") {
    sink.emit(RunStarted{{}, data.string("messageId"), !closed_});
    closed_ = false;
    read_metadata(data["messageMetadata"], counted_, sink);
  } else if (type == "finish" || type == "message-metadata") {
    read_metadata(data["messageMetadata"], counted_, sink);
    if (type == "finish") decode_finish(data, sink);
  } else if (type == "start-step") {
    sink.emit(StepStarted{});
  } else if (type == "finish-step") {
    sink.emit(OpaqueAttached{PartKind::step, {}, data.pick({"runningToolResults", "lateToolCallIds"})});
  } else if (type == "reset-step") {
    sink.emit(StepReset{});
  } else if (type == "abort") {
    sink.emit(RunCancelled{});
  } else if (type == "error") {
    sink.emit(RunFailed{{}, error_message(data)});
  } else if (type.empty()) {
    sink.malformed("it has no type");
  } else if (!read_whole_part(data, {}, sink)) {
    sink.unknown(type);
  }
}

void AiSdk::close(EventSink& sink) {
  closed_ = true;
  counted_ = {};
  sink.emit(StreamClosed{});
}

}  // namespace runglass
