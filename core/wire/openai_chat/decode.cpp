#include <utility>

#include "base/text.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/incoming.hpp"
#include "wire/openai_chat/openai_chat.hpp"

namespace runglass {
namespace {

// Several choices may be interleaved. The answer is the first.
const Json& first_choice(const Json& choices) {
  for (const Json& choice : choices) {
    if (choice["index"].count() == 0) return choice;
  }
  return Json::none();
}

std::string text_of_blocks(const Json& blocks) {
  std::string text(blocks.string());
  for (const Json& block : blocks) text += block.string("text");
  return text;
}

}  // namespace

void OpenAiChat::configure(const Config& /*config*/, const Json& options) {
  starts_in_reasoning_ = options["startsInReasoning"].is_true();
}

void OpenAiChat::decode(std::string_view name, const Json& data, EventSink& sink) {
  if (name == "error" && !data["error"].present()) return emit_error(data, sink);
  const Json& choice = first_choice(data["choices"]);
  const Json& delta = choice["delta"].present() ? choice["delta"] : choice["message"];
  const Json* usage = nullptr;
  bool has_sources = false;
  for (const Json& member : data) {
    if (!member.has_value()) continue;
    if (member.key() == "error") return emit_error(member, sink);
    if (member.key() == "usage") usage = &member;
    has_sources = has_sources || member.key() == "citations";
  }
  if (!choice.present() && usage == nullptr) {
    if (!data["choices"].is_array()) sink.unknown(first_string(data, {"type", "object"}));
    return;
  }
  if (choice.present() && (!started_ || finished_ || may_replay_)) begin_completion(data, delta, sink);
  read_delta(delta, sink);
  if (has_sources) read_sources(data, sink);
  if (usage != nullptr) count_usage((*usage)["prompt_tokens"], (*usage)["completion_tokens"], sink);

  const std::string_view reason = choice.string("finish_reason");
  if (reason == "error") return emit_error(choice["error"], sink);
  if (reason.empty() || finished_) return;
  end_message(finish_for(reason).ending == RunFinished::Ending::whole, sink);
  finish(finish_for(reason), sink);
}

// No chunk says that it is the first, though as a rule only the first names the role.
void OpenAiChat::begin_completion(const Json& chunk, const Json& delta, EventSink& sink) {
  const bool has_role = delta["role"].is_string();
  const bool another = finished_ && has_role && chunk.string("id") != response_id_;
  may_replay_ = may_replay_ && (has_role || !names_role_);
  if (!started_ || may_replay_ || another) {
    names_role_ = has_role;
    start(chunk.string("id"), sink);
    restart();
  } else if (finished_ && (!delta.string("content").empty() || delta["tool_calls"].size() > 0)) {
    finished_ = false;  // Some servers give a finish with each call.
  }
}

void OpenAiChat::restart() {
  tags_.restart(starts_in_reasoning_);
  slots_ = Json::object();
  reasoning_details_ = {};
  sources_read_ = 0;
}

void OpenAiChat::read_delta(const Json& delta, EventSink& sink) {
  const Json& content = delta["content"];
  if (delta.size() == 1 && content.is_string()) return tags_.add(content.string(), prose_, sink);
  // The part takes the field's name as its id, to go back under that name.
  const char* field = delta.string("reasoning_content").empty() ? "reasoning" : "reasoning_content";
  if (const std::string_view reasoning = delta.string(field); !reasoning.empty()) {
    tags_.expect_answer();
    prose_.add(sink, PartKind::reasoning, reasoning, field);
  }
  tags_.add(content.string(), prose_, sink);
  if (content.has_value() && !content.is_string() && !content.is_array()) return sink.malformed("content");
  for (const Json& block : content) {
    prose_.add(sink, PartKind::reasoning, text_of_blocks(block["thinking"]));
    tags_.add(block.string("text"), prose_, sink);
  }
  prose_.add(sink, PartKind::text, delta.string("refusal"));
  prose_.add(sink, PartKind::text, delta["audio"].string("transcript"));
  for (const Json& detail : delta["reasoning_details"]) collect_reasoning_detail(detail);
  for (const Json& annotation : delta["annotations"]) emit_citation({}, annotation["url_citation"], sink);
  for (const Json& fragment : delta["tool_calls"]) read_call(fragment, sink);
  if (delta["function_call"].is_object()) read_call(Json().set("function", delta["function_call"]), sink);
}

void OpenAiChat::read_call(const Json& fragment, EventSink& sink) {
  const bool custom = fragment["custom"].is_object();
  const Json& function = fragment[custom ? "custom" : "function"];
  const std::string_view name = function.string("name");
  const std::string_view given_id = fragment.string("id");
  // An index may be missing or shared, and so may an id. A fragment belongs to the latest call that it fits.
  const Json* call = nullptr;
  bool id_taken = given_id.empty();
  for (std::size_t place = slots_.size(); place-- > 0 && call == nullptr;) {
    const Json& earlier = slots_.at(place);
    const bool same_id = !given_id.empty() && earlier.string("id") == given_id;
    const bool same_index = !fragment["index"].has_value() || earlier["index"] == fragment["index"];
    const bool announces = !name.empty() && !same_id && (!given_id.empty() || !fragment["index"].has_value());
    if (name.empty() ? same_id || (same_index && (given_id.empty() || fragment["index"].has_value()))
                     : same_index && !announces && earlier.string("name") == name) {
      call = &earlier;
    }
    id_taken = id_taken || same_id;
  }
  if (call == nullptr) {
    if (name.empty()) return sink.malformed("a call has no name");
    const std::string id = concat({given_id.empty() ? "call" : given_id, id_taken ? "_" : "",
                                   id_taken ? std::to_string(slots_.size()) : std::string()});
    call = &slots_.add(Json::Kind::object, id).set("id", given_id).set("index", fragment["index"]).set("name", name);
    tags_.flush(prose_, sink);
    prose_.end(sink);
    sink.emit(ToolStarted{.id = id, .name = name, .text_input = custom});
  }
  const Json& arguments = function[custom ? "input" : "arguments"];
  if (arguments.is_object()) sink.emit(ToolInputDelta{call->key(), arguments.dump()});
  if (arguments.is_string()) sink.emit(ToolInputDelta{call->key(), arguments.string()});
  if (fragment["extra_content"].has_value()) {
    sink.emit(OpaqueAttached{PartKind::tool, call->key(), fragment.pick({"extra_content"})});
  }
}

// The text of one detail comes in pieces, and its signature covers the whole.
void OpenAiChat::collect_reasoning_detail(const Json& detail) {
  const Json& last = reasoning_details_.back();
  if (!detail.is("type", "reasoning.text") || !last.is("type", "reasoning.text") || last["index"] != detail["index"]) {
    reasoning_details_.push(detail);
    return;
  }
  Json& whole = reasoning_details_.edit(reasoning_details_.size() - 1);
  whole.set_if_any("signature", detail.string("signature"));
  whole.ensure("text", Json::Kind::string).append_text(detail.string("text"));
}

// Every chunk repeats them.
void OpenAiChat::read_sources(const Json& chunk, EventSink& sink) {
  for (const Json& urls = chunk["citations"]; sources_read_ < urls.size(); ++sources_read_) {
    const Json& result = chunk["search_results"].at(sources_read_);
    const std::string_view url = urls.at(sources_read_).string();
    emit_source(url, result.string("url") == url ? result.string("title") : "", sink);
  }
}

void OpenAiChat::end_message(bool calls_whole, EventSink& sink) {
  tags_.flush(prose_, sink);
  prose_.end(sink);
  if (reasoning_details_.present()) {
    emit_opaque({}, Json().set("reasoning_details", std::exchange(reasoning_details_, {})), sink);
  }
  for (const Json& call : std::exchange(slots_, Json::object())) {
    if (calls_whole) sink.emit(ToolInputEnded{call.key()});
  }
}

void OpenAiChat::close(EventSink& sink) {
  if (!finished_) return;
  started_ = false;
  sink.emit(StreamClosed{});
}

void OpenAiChat::read_history(const Json& messages, EventSink& sink) const {
  OpenAiChat reader;
  reader.prose_.from_history = true;
  for (const Json& message : messages) {
    if (message.is("role", "assistant")) {
      sink.emit(StepStarted{});
      reader.restart();
      reader.read_delta(message, sink);
      reader.end_message(true, sink);
    } else if (message.is("role", "tool")) {
      emit_result(sink, message.string("tool_call_id"), Json::of_string(text_of_blocks(message["content"])),
                  ResultFlag::none);
    } else {
      read_prompt(id_in_history(messages, message), message.string("role"), message["content"], sink);
    }
  }
}

}  // namespace runglass
