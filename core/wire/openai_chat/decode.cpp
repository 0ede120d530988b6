#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/incoming.hpp"
#include "wire/openai_chat/openai_chat.hpp"

namespace runglass {
namespace {

// The members of a delta that are read, or that are no content.
constexpr const char* known_fields[] = {"content",
                                        "role",
                                        "reasoning_content",
                                        "reasoning",
                                        "reasoning_text",
                                        "reasoning_details",
                                        "reasoning_opaque",
                                        "thinking_blocks",
                                        "extra_content",
                                        "images",
                                        "refusal",
                                        "audio",
                                        "annotations",
                                        "tool_calls",
                                        "function_call",
                                        "name",
                                        "channel",
                                        "content_list",
                                        "provider_specific_fields",
                                        "padding"};

bool is_empty(const Json& value) { return value.string().empty() && value.size() == 0; }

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
  has_usage_ = (usage != nullptr && (*usage)["completion_tokens"].count() > 0) ||
               (has_usage_ && std::ranges::all_of(delta, is_empty));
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
  calls_ = {};
  signed_ = unknown_ = {};
  sources_read_ = 0;
  has_reasoning_ = has_empty_reasoning_ = has_usage_ = false;
}

void OpenAiChat::read_delta(const Json& delta, EventSink& sink) {
  const Json& content = delta["content"];
  if (delta.size() == 1 && content.is_string()) return tags_.add(content.string(), prose_, sink);
  read_reasoning(delta, sink);
  tags_.add(content.string(), prose_, sink);
  if (content.has_value() && !content.is_string() && !content.is_array()) return sink.malformed("content");
  for (const Json& block : content) read_block(block, sink);
  for (const Json& block : delta["images"]) read_block(block, sink);
  prose_.add(sink, PartKind::text, delta.string("refusal"));
  prose_.add(sink, PartKind::text, delta["audio"].string("transcript"));
  for (const Json& annotation : delta["annotations"]) {
    const Json& cited = annotation["url_citation"].present() ? annotation["url_citation"] : annotation;
    cited["url"].is_string() ? emit_citation({}, cited, sink) : note_unknown(annotation.string("type"), sink);
  }
  for (const Json& fragment : delta["tool_calls"]) read_call(fragment, sink);
  if (delta["function_call"].is_object()) read_call(Json().set("function", delta["function_call"]), sink);
  for (const Json& member : delta) {
    if (is_empty(member) || index_in(known_fields, member.key()) < std::size(known_fields)) continue;
    note_unknown(member.key(), sink);
  }
}

void OpenAiChat::read_reasoning(const Json& delta, EventSink& sink) {
  has_empty_reasoning_ = has_empty_reasoning_ || delta["reasoning_content"].is_string();
  // The part takes the field's name as its id, to go back under that name.
  for (const char* field : {"reasoning_content", "reasoning", "reasoning_text"}) {
    if (delta.string(field).empty()) continue;
    has_reasoning_ = true;
    tags_.expect_answer();
    prose_.add(sink, PartKind::reasoning, delta.string(field), field);
    break;
  }
  for (const Json& detail : delta["reasoning_details"]) {
    if (has_reasoning_) break;
    tags_.expect_answer();
    prose_.add(sink, PartKind::reasoning, first_string(detail, {"text", "summary"}));
  }
  collect_signed(delta["reasoning_details"], "text");
  collect_signed(delta["thinking_blocks"], "thinking");
  for (const char* field : {"reasoning_opaque", "extra_content"}) {
    if (!is_empty(delta[field])) signed_.set(field, delta[field]);
  }
}

// The text of one entry comes in pieces, and its signature covers the whole.
void OpenAiChat::collect_signed(const Json& list, const char* text_key) {
  for (const Json& piece : list) {
    Json& entries = signed_.ensure(std::string(list.key()).c_str(), Json::Kind::array);
    const Json& last = entries.back();
    const bool has_text = piece.is("type", "reasoning.text") || piece.is("type", "thinking");
    const bool signed_off =
        !last.string("signature").empty() && !piece.string(text_key).empty() && !piece["index"].present();
    if (!has_text || last["type"] != piece["type"] || last["index"] != piece["index"] || signed_off) {
      entries.push(piece);
      continue;
    }
    Json& whole = entries.edit(entries.size() - 1).set_if_any("signature", piece.string("signature"));
    // LiteLLM may send all of the text again with its signature.
    if (piece.string("signature").empty() || piece[text_key] != whole[text_key])
      whole.ensure(text_key, Json::Kind::string).append_text(piece.string(text_key));
  }
}

void OpenAiChat::read_block(const Json& block, EventSink& sink) {
  if (block["thinking"].has_value()) return prose_.add(sink, PartKind::reasoning, text_of_blocks(block["thinking"]));
  if (block["text"].is_string() || block["refusal"].is_string() || block.is_string())
    return tags_.add(block.is_string() ? block.string() : first_string(block, {"text", "refusal"}), prose_, sink);
  const Json file = describe_file(block);
  if (!file["url"].present()) return note_unknown(block.string("type"), sink);
  tags_.flush(prose_, sink);
  prose_.end(sink);
  sink.emit(PartAdded{PartKind::file, {}, file});
}

void OpenAiChat::note_unknown(std::string_view kind, EventSink& sink) {
  if (unknown_.member(kind).present()) return;
  unknown_.put(kind, Json::of_bool(true));
  sink.unknown_content(kind);
}

void OpenAiChat::read_call(const Json& fragment, EventSink& sink) {
  tags_.flush(prose_, sink);
  prose_.end(sink);
  calls_.read(fragment, sink);
  if (std::exchange(has_empty_reasoning_, false) && !std::exchange(has_reasoning_, true))
    emit_opaque({}, Json().set("reasoning_content", ""), sink);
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
  if (signed_.present())
    sink.emit(PartAdded{PartKind::opaque, {}, Json().set_bool("signs", true), std::exchange(signed_, {})});
  calls_.end(calls_whole, sink);
}

void OpenAiChat::close(EventSink& sink) {
  // A proxy may close with `[DONE]` a stream that broke, but it has no usage to send for one.
  if (started_ && !finished_ && has_usage_ && calls_.are_whole()) {
    end_message(true, sink);
    finish(finish_for("unknown"), sink);
  }
  if (!finished_) return;
  started_ = false;
  sink.emit(StreamClosed{});
}

void OpenAiChat::read_history(const Json& messages, EventSink& sink) const {
  OpenAiChat reader;
  reader.prose_.from_history = true;
  for (const Json& message : messages) {
    if (message.is("role", "assistant")) {
      if (message.string("content") == no_answer_words) continue;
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
