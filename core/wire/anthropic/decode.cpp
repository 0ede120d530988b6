#include <utility>

#include "base/utf8.hpp"
#include "wire/anthropic/anthropic.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

bool is_call(const Json& block) { return block.string("type").ends_with("tool_use"); }
bool is_thinking(const Json& block) { return block.string("type").ends_with("thinking"); }

void read_result(const Json& block, EventSink& sink) {
  const Json& content = block["content"];
  const bool one_text = content.size() == 1 && content.back().is("type", "text");
  const Json& error = content["error_code"];
  emit_result(sink, block.string("tool_use_id"),
              error.is_string() ? error
              : one_text        ? content.back()["text"]
                                : content,
              error_if(error.is_string() || block["is_error"].is_true()));
}

}  // namespace

void Anthropic::decode(std::string_view name, const Json& data, EventSink& sink) {
  const std::string_view type = data["type"].is_string() ? data.string("type") : name;
  const Json& delta = data["delta"];
  if (const Json& text = delta["text"]; text.is_string()) return add_text(text.string(), sink);
  const std::string index = data["index"].text();
  if (type == "content_block_delta" || type == "content_block_stop") {
    const std::size_t slot = slots_.find(index);
    if (slot == slots_.size()) return sink.out_of_order("A block went on that was not open", index);
    if (type == "content_block_delta") return read_delta(slots_.edit(slot), delta, sink);
    if (data["incomplete"].is_true()) return drop_block(slots_.remove(slot), sink);
    stop_block(slots_.remove(slot), sink);
  } else if (type == "content_block_start") {
    slots_.put(index, data["content_block"]);
    start_block(data["content_block"], sink);
  } else if (type == "message_start") {
    const Json& message = data["message"];
    if (!start(message.string("id"), sink)) return;
    stop_reason_.clear();
    inputs_ = {};
    client_calls_.clear();
    has_blocks_ = false;
    for (const Json& block : message["content"]) read_whole_block(block, sink);
    read_progress(message, message["usage"], sink);
  } else if (type == "message_delta") {
    read_progress(delta, data["usage"], sink);
  } else if (type == "message_stop") {
    RunFinished ending = finish_for(stop_reason_);
    ending.continues = stop_reason_ == "pause_turn" || stop_reason_ == "compaction";
    // A refusal that comes before any content cuts nothing short. It is the answer.
    if (stop_reason_ == "refusal" && !has_blocks_) ending.ending = RunFinished::Ending::whole;
    finish(ending, sink);
  } else if (type == "error") {
    emit_error(data["error"], sink);
  } else if (type != "ping") {
    sink.unknown(type);
  }
}

void Anthropic::read_progress(const Json& news, const Json& usage, EventSink& sink) {
  if (news["stop_reason"].is_string()) stop_reason_ = news.string("stop_reason");
  if (news["container"].is_object()) sink.emit(MetadataMerged{news.pick({"container"})});
  inputs_.merge(usage.pick({"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"}), false);
  double input_tokens = 0;
  for (const Json& count : inputs_) input_tokens += count.number();
  count_usage(Json::of_number(input_tokens), usage["output_tokens"], sink);
  // A refusal may have no text, and must still show.
  if (!news.is("stop_reason", "refusal")) return;
  Json details = Json::typed("refusal");
  details.merge(news["stop_details"], false);
  sink.emit(PartAdded{PartKind::data, {}, Json().set("name", "refusal").set("data", details)});
}

void Anthropic::read_whole_block(const Json& block, EventSink& sink) {
  start_block(block, sink);
  stop_block(block, sink);
}

// The response stopped, or another model took over, before the block was complete.
void Anthropic::drop_block(const Json& block, EventSink& sink) {
  if (is_call(block)) sink.emit(ToolAbandoned{block.string("id")});
  if (is_thinking(block)) prose_.end(sink);
}

void Anthropic::start_block(const Json& block, EventSink& sink) {
  has_blocks_ = true;
  if (block.is("type", "tool_use")) client_calls_.emplace_back(block.string("id"));
  if (block.is("type", "fallback")) {
    // The model that made these calls then declined, and another answers in its place.
    for (const std::string& id : std::exchange(client_calls_, {})) sink.emit(ToolAbandoned{id});
  }
  if (block.is("type", "text")) {
    block_start_ = prose_.is_open(PartKind::text) ? text_end_ : Offset{};
    return add_text(block.string("text"), sink);
  }
  prose_.end(sink);
  if (is_thinking(block)) {
    prose_.begin(sink, PartKind::reasoning);
    prose_.add(sink, PartKind::reasoning, block.string("thinking"));
  } else if (is_call(block)) {
    const std::string_view name = block.string("name");
    sink.emit(ToolStarted{.id = block.string("id"),
                          .name = name,
                          .on_server = !block.is("type", "tool_use"),
                          .only_reads = block.is("type", "server_tool_use") && only_reads(name)});
    sink.emit(OpaqueAttached{PartKind::tool, block.string("id"), block});
  }
}

void Anthropic::read_delta(Json& block, const Json& delta, EventSink& sink) {
  if (const Json& input = delta["partial_json"]; input.is_string() && is_call(block)) {
    if (!input.string().empty()) block.erase("input");
    sink.emit(ToolInputDelta{block.string("id"), input.string()});
  } else if (delta["thinking"].is_string()) {
    prose_.add(sink, PartKind::reasoning, delta.string("thinking"));
  } else if (delta.is("type", "citations_delta")) {
    block.ensure("citations", Json::Kind::array).push(delta["citation"]);
  } else if (delta.is("type", "signature_delta") || delta.is("type", "compaction_delta")) {
    if (delta["content"].is_string()) block.ensure("content", Json::Kind::string).append_text(delta.string("content"));
    block.merge(delta.pick({"signature", "encrypted_content"}), false);
  } else if (delta.is("type", "text_delta") || delta.is("type", "input_json_delta") || !delta["type"].is_string()) {
    sink.malformed("content_block_delta");
  } else {
    sink.unknown(delta.string("type"));
  }
}

void Anthropic::add_text(std::string_view text, EventSink& sink) {
  if (!prose_.is_open(PartKind::text)) text_end_ = {};
  text_end_.bytes += text.size();
  for (const char byte : text) {
    if (!utf8::is_continuation(byte)) text_end_.units += static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
  }
  prose_.add(sink, PartKind::text, text);
}

void Anthropic::stop_block(const Json& block, EventSink& sink) {
  const Json& citations = block["citations"];
  if (is_call(block)) {
    sink.emit(ToolInputEnded{block.string("id"), block["input"]});
  } else if (is_thinking(block)) {
    sink.emit(OpaqueAttached{PartKind::reasoning, {}, block});
    prose_.end(sink);
  } else if (!block.is("type", "text")) {
    if (block["tool_use_id"].is_string()) read_result(block, sink);
    emit_opaque(block.string("tool_use_id"), block, sink);
  } else if (citations.size() > 0 && prose_.is_open(PartKind::text)) {
    Json span;
    span.set_number("start", static_cast<double>(block_start_.units));
    span.set_number("end", static_cast<double>(text_end_.units));
    for (const Json& citation : citations) emit_citation({}, citation, sink, span);
    span.set_number("start", static_cast<double>(block_start_.bytes));
    span.set_number("end", static_cast<double>(text_end_.bytes)).set("citations", citations);
    sink.emit(OpaqueAttached{PartKind::text, {}, Json().put(span["end"].text(), span)});
  }
}

void Anthropic::read_history(const Json& messages, EventSink& sink) const {
  Anthropic reader;
  reader.prose_.from_history = true;
  for (const Json& message : messages) {
    const Json& content = message["content"];
    if (message.is("role", "assistant")) {
      sink.emit(StepStarted{});
      reader.client_calls_.clear();
      reader.add_text(content.string(), sink);
      for (const Json& block : content) reader.read_whole_block(block, sink);
      reader.prose_.end(sink);
      continue;
    }
    // Results come first in a user's message, and belong to the answer before it.
    Json prompt = content.is_string() ? content : Json();
    for (const Json& block : content) {
      if (block.is("type", "tool_result")) {
        read_result(block, sink);
      } else {
        prompt.push(block);
      }
    }
    if (prompt.present()) read_prompt(id_in_history(messages, message), message.string("role"), prompt, sink);
  }
}

}  // namespace runglass
