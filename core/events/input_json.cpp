#include "events/input_json.hpp"

#include "base/text.hpp"

namespace runglass {
namespace {

std::string text_at(const Json& json, const char* key) { return std::string(json.string(key)); }

std::optional<std::string> string_if_any(const Json& json, const char* key) {
  return json[key].is_string() ? std::optional(text_at(json, key)) : std::nullopt;
}

std::optional<std::string> text_if_any(const Json& json, const char* key) {
  return json[key].present() ? std::optional(text_at(json, key)) : std::nullopt;
}

std::optional<ToolStatus> read_status(std::string_view name) {
  const std::size_t index = index_in(tool_status_names, name);
  return index < std::size(tool_status_names) ? std::optional(static_cast<ToolStatus>(index)) : std::nullopt;
}

Action read_edit(const Json& json) {
  action::Edit edit{text_at(json, "messageId"),
                    text_at(json, "text"),
                    json["body"],
                    {},
                    json["files"],
                    json["parts"],
                    json["metadata"]};
  const Json& places = json["removeFiles"];
  bool is_valid = places.is_array() || !places.has_value();
  for (const Json& place : places) {
    is_valid = is_valid && place.number(-1) == place.count();
    edit.removed_files.push_back(place.count());
  }
  return is_valid ? Action(std::move(edit)) : action::Unusable{"edit", bad_removed_files};
}

std::optional<Report> read_report(const Json& json) {
  const std::string_view type = json.string("type");
  const EffectId id = json["id"].count();
  if (type == "response") return report::Response{id, json["status"].count(), json["headers"]};
  if (type == "loading") return report::Loading{id, json["text"], json["progress"]};
  if (type == "end") return report::End{id, text_if_any(json, "error")};
  if (type == "reply") {
    return report::Reply{id,
                         json["value"],
                         text_if_any(json, "error"),
                         json["status"].count(),
                         json["cancelled"].is_true(),
                         json["viewData"]};
  }
  if (type == "released") return report::Released{id};
  if (type == "resume") return report::Resume{};
  if (type == "online") return report::Online{};
  if (type == "tick") return report::Tick{};
  return std::nullopt;
}

}  // namespace

Action read_action(const Json& json) {
  const std::string type = text_at(json, "type");
  if (!json.present()) return action::Unusable{type, "it is not JSON, or nested too deeply"};
  // The page could not write the action as JSON, and says why.
  if (json["unusable"].present()) return action::Unusable{type, text_at(json, "unusable")};
  const std::string call_id = text_at(json, "toolCallId");
  const std::string message_id = text_at(json, "messageId");
  switch (named(action_type_names, type, ActionType::unknown)) {
    case ActionType::send:
      return action::Send{text_at(json, "text"),
                          json["files"],
                          json["context"],
                          json["metadata"],
                          json["body"],
                          json.is("whenWorking", "interrupt"),
                          0,
                          json["parts"]};
    case ActionType::stop: return action::Stop{};
    case ActionType::retry: return action::Retry{};
    case ActionType::regenerate: return action::Regenerate{string_if_any(json, "messageId"), json["body"]};
    case ActionType::edit: return read_edit(json);
    case ActionType::switch_branch: return action::SwitchBranch{message_id};
    case ActionType::approve:
      return action::Approve{call_id, json["input"], text_if_any(json, "inputText"), json["forConversation"].is_true()};
    case ActionType::reject: return action::Reject{call_id, text_at(json, "reason")};
    case ActionType::respond:
      return action::Respond{call_id, json["output"], string_if_any(json, "error"), json["unasked"].is_true()};
    case ActionType::resolve_outcome: return action::ResolveOutcome{call_id, read_status(json.string("status"))};
    case ActionType::confirm: return action::Confirm{};
    case ActionType::dismiss: return action::Dismiss{};
    case ActionType::send_queued: return action::SendQueued{text_at(json, "id")};
    case ActionType::remove_queued: return action::RemoveQueued{text_at(json, "id")};
    case ActionType::give_feedback: {
      const Json& feedback = json["feedback"];
      return action::GiveFeedback{message_id, text_at(feedback, "type"), feedback["value"],
                                  text_at(feedback, "reason")};
    }
    case ActionType::undo: return action::Undo{call_id};
    case ActionType::continue_answer: return action::Continue{};
    case ActionType::revoke: return action::Revoke{text_at(json, "name")};
    case ActionType::unknown: break;
  }
  return action::Unusable{type, "there is no such action"};
}

Input read_input(const Json& json) {
  if (json.is("type", "load")) return StorageStep(storage::Load{json["entry"]});
  if (json.is("type", "follow")) return StorageStep(storage::Follow{json["server"].is_true()});
  if (json.is("type", "lead")) return StorageStep(storage::Lead{json["imported"].is_true()});
  if (json.is("type", "equip"))
    return StorageStep(storage::Equip{json["page"], json["server"], json["asks"].is_true()});
  if (json.is("type", "relay")) return StorageStep(storage::Relay{json["action"], json["seen"].count()});
  if (json.is("type", "vanish")) return StorageStep(storage::Vanish{json["id"].count()});
  if (json.is("type", "recite")) return StorageStep(storage::Recite{});
  if (std::optional<Report> report = read_report(json)) return std::move(*report);
  return read_action(json);
}

Json write_action(const action::Send& send) {
  Json json = Json::typed("send");
  json.set("text", send.text).set("files", send.files).set("context", send.context);
  return json.set("metadata", send.metadata).set("body", send.body).set("parts", send.parts);
}

Json write_action(const action::Retry& /*retry*/) { return Json::typed("retry"); }

Json write_action(const action::Regenerate& regenerate) {
  Json json = Json::typed("regenerate");
  if (regenerate.message_id) json.set("messageId", *regenerate.message_id);
  return json.set("body", regenerate.body);
}

Json write_action(const action::Edit& edit) {
  Json json = Json::typed("edit");
  json.set("messageId", edit.message_id).set("text", edit.text).set("body", edit.body);
  json.set("files", edit.files).set("parts", edit.parts).set("metadata", edit.metadata);
  for (const std::uint32_t place : edit.removed_files) {
    json.ensure("removeFiles", Json::Kind::array).push(Json::of_number(place));
  }
  return json;
}

}  // namespace runglass
