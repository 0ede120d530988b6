// The items of a response, and of history.
#include "base/text.hpp"
#include "wire/incoming.hpp"
#include "wire/openai_responses/openai_responses.hpp"

namespace runglass {
namespace {

constexpr std::string_view call_suffix = "_call";

bool is_message(const Json& item) { return item.is("type", "message") || !item["type"].present(); }
// Code that the provider runs. It may call the page's tools, and gets its result in an item of its own.
bool is_program(const Json& item) { return item.is("type", "program"); }
bool is_call(const Json& item) {
  return item.string("type").ends_with(call_suffix) || item.is("type", "mcp_approval_request") || is_program(item);
}

std::string text_of(const Json& content) {
  std::string text(content.string());
  for (const Json& part : content) text += first_string(part, {"text", "refusal"});
  return text;
}

const Json& output_of(const Json& item) {
  if (item.is("type", "program_output")) return item["result"];
  for (const char* key : {"output", "outputs", "results", "tools"}) {
    if (item[key].has_value()) return item[key];
  }
  return item["action"]["sources"];
}

void read_hosted_result(std::string_view id, const Json& item, EventSink& sink) {
  if (item["error"].has_value() || item.is("status", "failed")) {
    return sink.emit(
        ToolResult{id, ToolStatus::failed, Json::none(), item["error"].has_value() ? item["error"].text() : ""});
  }
  // Results are sent only on request, so a call without them has not found nothing.
  const Json& output = output_of(item);
  emit_result(sink, id, output.present() ? output : Json().set("status", "completed"), ResultFlag::success);
  if (!item.is("type", "image_generation_call") || !item["result"].is_string()) return;
  const std::string_view format = item.string("output_format");
  const std::string media_type = concat({"image/", format.empty() ? "png" : format});
  Json file;
  file.set("mediaType", media_type).set("url", concat({"data:", media_type, ";base64,", item.string("result")}));
  sink.emit(PartAdded{PartKind::file, {}, file});
}

void end_call(std::string_view id, const Json& item, bool hosted, EventSink& sink) {
  // A hosted call may have been at work when the response ended.
  if (item.is("status", "incomplete")) return hosted ? void() : sink.emit(ToolAbandoned{id});
  const std::string_view text = first_string(item, {"arguments", "input"});
  Json input;
  if (item["arguments"].is_object()) input = item["arguments"];
  if (!item["arguments"].present() && !item["input"].present()) {
    input = item["action"].is_object() ? item["action"] : item["operation"];
    if (!input.is_object()) input = item.pick({"code", "queries", "actions", "revised_prompt"});
    input.erase("sources");
  }
  if (!text.empty()) sink.emit(ToolInputDelta{id, text, true});
  sink.emit(ToolInputEnded{id, input});
  // An approved call is an item of its own, later than the request that has the card.
  if (item["approval_request_id"].is_string()) {
    emit_opaque(id, item, sink);
  } else {
    sink.emit(OpaqueAttached{PartKind::tool, id, item});
  }
  if (item.is("type", "mcp_approval_request")) {
    sink.emit(ApprovalRequested{id, id});
  } else if (hosted && !is_program(item)) {
    read_hosted_result(id, item, sink);
  }
}

}  // namespace

const char* OpenAiResponses::family_of(const Json& item) {
  return is_message(item) ? "message" : item.is("type", "reasoning") ? "reasoning" : is_call(item) ? "call" : "other";
}

std::size_t OpenAiResponses::find_slot(const Json& index, const char* family, std::string_view item_id) const {
  std::size_t latest = slots_.size();
  for (std::size_t place = slots_.size(); place-- > 0;) {
    const Json& slot = slots_.at(place);
    if (slot["index"] != index || !slot.is("family", family)) continue;
    if (!item_id.empty() && (slot.string("item") == item_id || slot.string("call") == item_id)) return place;
    if (latest == slots_.size()) latest = place;
  }
  return latest;
}

std::size_t OpenAiResponses::add_slot(const Json& index, const char* family) {
  std::string key = index.text() + ':';
  if (slots_.member(key).present()) key.insert(0, concat({std::to_string(slots_.size()), "."}));
  slots_.add(Json::Kind::object, key).set("index", index).set("family", family);
  return slots_.size() - 1;
}

std::size_t OpenAiResponses::slot_for(const Json& index, const Json& item, bool is_added, EventSink& sink) {
  std::size_t place = find_slot(index, family_of(item), first_string(item, {"call_id", "id"}));
  if (const Json& known = slots_.at(place); known.present()) {
    const bool is_another = known["call"].is_string()
                                ? (is_added || known["done"].is_true()) && known["call"] != item["call_id"]
                                : is_added && known["done"].is_true() && known["item"] != item["id"];
    if (!is_another) return place;
  }
  place = add_slot(index, family_of(item));
  Json& slot = slots_.edit(place).set("item", item["id"]).set("call", item["call_id"]);
  if (is_message(item) || item.is("type", "reasoning")) {
    texts_.write(sink, {is_message(item) ? PartKind::text : PartKind::reasoning, slot.key()});
  } else if (is_call(item)) {
    const std::string_view type = item.string("type");
    const std::string_view id = first_string(item, {"approval_request_id", "call_id", "id"});
    const std::string_view name =
        item.string("name").empty() ? type.substr(0, type.rfind(call_suffix)) : item.string("name");
    const bool custom = type == "custom_tool_call";
    const bool hosted = is_program(item) || item.string("call_id").empty() || item.is("execution", "server") ||
                        (custom && hosts_custom_tools_);
    slot.set("id", id).set_bool("hosted", hosted);
    if (from_history_ && item["approval_request_id"].is_string()) return place;
    sink.emit(ToolStarted{.id = id,
                          .name = name,
                          .on_server = hosted,
                          .only_reads = hosted && (custom || only_reads(type)),
                          .text_input = custom && !hosted});
  }
  return place;
}

void OpenAiResponses::end_item(std::size_t place, const Json& item, EventSink& sink) {
  Json& slot = slots_.edit(place);
  if (slot["done"].is_true()) return;
  slot.set_bool("done", true);
  if (is_call(item)) return end_call(slot.string("id"), item, slot["hosted"].is_true(), sink);
  if (is_message(item) || item.is("type", "reasoning")) return end_text(slot.key(), item, slot["cited"].size(), sink);
  if (item.is("type", "mcp_approval_response")) {
    return sink.emit(
        ApprovalResolved{item.string("approval_request_id"), item["approve"].is_true(), item.string("reason")});
  }
  const std::string_view call_id = item.string("call_id");
  const bool failed =
      item.is("status", "failed") || (item.is("type", "program_output") && item.is("status", "incomplete"));
  const ResultFlag flag = failed ? ResultFlag::error : ResultFlag::none;
  if (!call_id.empty()) emit_result(sink, call_id, output_of(item), flag);
  if (!item.is("type", "function_call_output") && !item.is("type", "custom_tool_call_output")) {
    emit_opaque(call_id, item, sink);
  }
}

void OpenAiResponses::end_text(std::string_view index, const Json& item, std::size_t cited, EventSink& sink) {
  const PartKind kind = is_message(item) ? PartKind::text : PartKind::reasoning;
  if (const std::string text = text_of(item["content"]); !text.empty()) texts_.write(sink, {kind, index, text, true});
  std::size_t count = 0;
  for (const Json& summary : item["summary"]) {
    texts_.write(sink, {kind, concat({index, std::to_string(count++)}), summary.string("text"), true});
  }
  count = 0;
  for (const Json& part : item["content"]) {
    for (const Json& annotation : part["annotations"]) {
      if (++count > cited) emit_citation(index, annotation, sink);
    }
  }
  // Reasoning that the server neither stored nor encrypted cannot go back.
  const bool goes_back =
      kind == PartKind::text || stored_ || item["encrypted_content"].is_string() || item["content"].size() > 0;
  if (goes_back) sink.emit(OpaqueAttached{kind, index, item});
  texts_.end(sink, index);
}

void OpenAiResponses::read_history(const Json& messages, EventSink& sink) const {
  OpenAiResponses reader;
  reader.from_history_ = true;
  bool answered = true;
  for (const Json& item : messages) {
    const std::string id = id_in_history(messages, item);
    const bool from_page = item.string("type").ends_with("call_output") ||
                           (item.is("type", "tool_search_output") && item.is("execution", "client")) ||
                           item.is("type", "mcp_approval_response");
    if (is_message(item) && !item.is("role", "assistant")) {
      read_prompt(id, item.string("role"), item["content"], sink);
      answered = true;
      continue;
    }
    if (answered && !from_page) sink.emit(StepStarted{});
    answered = from_page;
    reader.slots_ = Json::object();
    if (is_message(item) && item["content"].is_string()) {
      emit_text(sink, PartKind::text, id, {}, item.string("content"));
    } else if (item.is_object()) {
      reader.end_item(reader.slot_for(Json::of_string(id), item, true, sink), item, sink);
    }
  }
}

}  // namespace runglass
