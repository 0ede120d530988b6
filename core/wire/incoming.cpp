#include "wire/incoming.hpp"

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "thread/model_words.hpp"

namespace runglass {

void emit_text(EventSink& sink, PartKind kind, std::string_view id, const Place& place, std::string_view text,
               bool cut_off) {
  const TextMarks marks = take_marks(text);
  sink.emit(TextStarted{kind, id, place});
  sink.emit(TextDelta{kind, id, text});
  sink.emit(TextEnded{kind, id, cut_off || marks.cut_off, marks.unsettled, marks.news});
}

void emit_call(EventSink& sink, const ToolStarted& start, const Json& arguments, bool as_text) {
  sink.emit(start);
  if (as_text) sink.emit(ToolInputDelta{start.id, arguments.string()});
  sink.emit(ToolInputEnded{start.id, as_text ? Json::none() : arguments});
}

void emit_result(EventSink& sink, std::string_view id, const Json& content, ResultFlag flag, bool may_echo_denial) {
  if (flag == ResultFlag::error) {
    return sink.emit(ToolResult{id, ToolStatus::failed, Json::none(), content.text(), may_echo_denial});
  }
  // With too many values it stays the text that it is.
  const std::string_view text = content.string();
  const bool parses = (text.starts_with('{') || text.starts_with('[')) && !has_more_values(text, Limits{}.json_values);
  const Json spelled = parses ? parse_json(text) : Json();
  sink.emit(ToolResult{.id = id,
                       .output = spelled.present() ? spelled : content,
                       .may_echo_denial = may_echo_denial,
                       .unflagged = flag == ResultFlag::none,
                       .spelling = spelled.present() ? text : ""});
}

std::string_view error_message(const Json& error) {
  if (!error.is_object()) return error.string();
  for (const char* key : {"message", "error", "errorText", "detail"}) {
    if (const std::string_view message = error_message(error[key]); !message.empty()) return message;
  }
  return {};
}

std::string error_reason(const Json& error) {
  const Json& raw = (error["error"].is_object() ? error["error"] : error)["metadata"]["raw"];
  const Json parsed = raw.is_string() ? parse_json(raw.string()) : raw;
  // Google puts its error in a list.
  const auto said = [](const Json& each) { return error_message(each.is_array() ? each.at(0) : each); };
  const std::string cause = said(parsed).empty() && raw.has_value() ? raw.text() : std::string(said(parsed));
  return concat({said(error), cause.empty() || said(error).empty() ? "" : ": ", cause});
}

Json describe_file(const Json& block) {
  // Each format nests the file under a key of its own, or not at all.
  const Json* file = &block;
  for (const char* key : {"source", "file", "image_url", "resource"}) {
    if (block[key].is_object()) file = &block[key];
  }
  std::string_view media_type = first_string(*file, {"media_type", "mime_type", "mimeType", "mediaType"});
  const bool spelled_out = file->is("type", "text");
  const std::string_view content = spelled_out                ? ""
                                   : file->is("type", "data") ? file->string("value")
                                                              : first_string(*file, {"data", "base64", "blob"});
  const std::string_view url = first_string(*file, {"url", "image_url", "file_url", "file_data"});
  if (url.starts_with("data:")) media_type = url.substr(5, url.find_first_of(";,") - 5);
  if (media_type.empty()) {
    media_type = block.string("type").find("image") == std::string_view::npos ? "application/octet-stream" : "image/*";
  }
  Json fields = file->pick({"filename"});
  fields.set("mediaType", media_type).set_if_any("url", url);
  if (!content.empty()) fields.set("url", concat({"data:", media_type, ";base64,", content}));
  return fields;
}

std::string_view first_string(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const std::string_view text = object.string(key); !text.empty()) return text;
  }
  return {};
}

}  // namespace runglass
