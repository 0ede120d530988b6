#include "wire/incoming.hpp"

#include "base/json_parse.hpp"
#include "thread/model_words.hpp"

namespace runglass {

void emit_text(EventSink& sink, PartKind kind, std::string_view id, const Place& place, std::string_view text,
               bool cut_off) {
  const TextMarks marks = take_marks(text);
  sink.emit(TextStarted{kind, id, place});
  sink.emit(TextDelta{kind, id, text});
  sink.emit(TextEnded{kind, id, cut_off || marks.cut_off, marks.unsettled});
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
                       .unflagged = flag == ResultFlag::none});
}

std::string_view error_message(const Json& error) {
  if (!error.is_object()) return error.string();
  for (const char* key : {"message", "error", "errorText", "detail"}) {
    if (const std::string_view message = error_message(error[key]); !message.empty()) return message;
  }
  return {};
}

}  // namespace runglass
