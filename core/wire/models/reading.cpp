#include "wire/models/reading.hpp"

#include <utility>

#include "base/text.hpp"
#include "wire/incoming.hpp"
#include "wire/models/history_writer.hpp"
#include "wire/outgoing.hpp"

namespace runglass {
namespace {

constexpr const char* lasting_errors[] = {"invalid_request_error", "permission_error", "insufficient_quota",
                                          "context_length_exceeded"};

}  // namespace

void Prose::begin(EventSink& sink, PartKind kind, std::string_view id, const Place& place) {
  end(sink);
  kind_ = kind;
  id_ = id;
  open_ = true;
  sink.emit(TextStarted{kind, id, place});
}

void Prose::add(EventSink& sink, PartKind kind, std::string_view text, std::string_view id) {
  if (text.empty()) return;
  if (!is_open(kind)) begin(sink, kind, id);
  if (from_history) news_ = (marks_ = take_marks(text)).news;
  sink.emit(TextDelta{kind, id_, text});
}

void Prose::end(EventSink& sink) {
  const TextMarks marks = std::exchange(marks_, {});
  if (std::exchange(open_, false))
    sink.emit(TextEnded{kind_, id_, marks.cut_off, marks.unsettled, std::exchange(news_, {})});
}

void AddressedTexts::write(EventSink& sink, const TextDelta& delta, std::string_view message_id) {
  Json& texts = open_[static_cast<std::size_t>(delta.kind)];
  const Json& open = texts.member(delta.id);
  if (!open.present() || (open.is_false() && !delta.replaces)) {
    texts.put(delta.id, Json::of_bool(true));
    sink.emit(TextStarted{delta.kind, delta.id, {message_id}, true});
  }
  sink.emit(delta);
}

void AddressedTexts::end(EventSink& sink, std::string_view prefix) {
  for (const PartKind kind : {PartKind::reasoning, PartKind::text}) {
    Json& texts = open_[static_cast<std::size_t>(kind)];
    for (const Json& open : texts) {
      if (!open.is_true() || !open.key().starts_with(prefix)) continue;
      sink.emit(TextEnded{kind, open.key()});
      texts.replace(&open - texts.begin(), Json::of_bool(false));
    }
  }
}

void AddressedTexts::forget() {
  for (Json& texts : open_) texts = {};
}

void ModelProtocol::begin_response(RequestKind /*kind*/) {
  started_ = finished_ = false;
  prose_.forget();
}

void ModelProtocol::begin_body(bool sent_cursor) { may_replay_ = !sent_cursor; }

bool ModelProtocol::start(std::string_view id, EventSink& sink) {
  const bool inside_another = !std::exchange(may_replay_, false) && started_ && !finished_;
  if (inside_another) {
    sink.out_of_order("A response started inside another", id);
    if (id == response_id_) return false;
    prose_.end(sink);
  }
  prose_.forget();
  response_id_ = id;
  slots_ = Json::object();
  counted_ = {};
  started_ = true;
  finished_ = false;
  // The run keeps the id that was posted, by which the app's own server knows it.
  sink.emit(RunStarted{{}, id, inside_another});
  return true;
}

void ModelProtocol::count_usage(const Json& input_tokens, const Json& output_tokens, EventSink& sink) {
  const Usage before = counted_;
  counted_ = {input_tokens.number(before.input_tokens), output_tokens.number(before.output_tokens)};
  sink.emit(UsageAdded{counted_.input_tokens - before.input_tokens, counted_.output_tokens - before.output_tokens});
}

void ModelProtocol::finish(const RunFinished& ending, EventSink& sink) {
  finished_ = true;
  prose_.end(sink);
  sink.emit(ending);
}

void emit_error(const Json& error, EventSink& sink) {
  const std::string_view code = first_string(error, {"code", "type"});
  sink.emit(RunFailed{code, error_reason(error), index_in(lasting_errors, code) == std::size(lasting_errors)});
}

void emit_source(std::string_view url, std::string_view title, EventSink& sink) {
  const std::string_view id = url.empty() ? title : url;
  if (id.empty()) return;
  Json fields;
  sink.emit(PartAdded{PartKind::source, id, fields.set("id", id).set_if_any("url", url).set_if_any("title", title)});
}

void emit_citation(std::string_view text_id, const Json& annotation, EventSink& sink, const Json& span) {
  const std::string_view url = first_string(annotation, {"url", "source"});
  const std::string_view title = first_string(annotation, {"title", "document_title", "filename"});
  Json citation = Json::object();
  citation.set_if_any("url", url).set_if_any("title", title);
  citation.set_if_any("citedText", annotation.string("cited_text"));
  citation.set("start", annotation["index"]).set("end", annotation["index"]);
  citation.set("start", annotation["start_index"]).set("end", annotation["end_index"]).merge(span, false);
  sink.emit(CitationAdded{text_id, citation});
  emit_source(url, title, sink);
}

void emit_opaque(std::string_view id, const Json& opaque, EventSink& sink) {
  sink.emit(PartAdded{PartKind::opaque, id, Json::none(), opaque});
}

bool only_reads(std::string_view hosted_tool) {
  return hosted_tool.find("search") != std::string_view::npos || hosted_tool == "web_fetch";
}

std::string id_in_history(const Json& messages, const Json& message) {
  if (!message.string("id").empty()) return std::string(message.string("id"));
  return concat({"history-", std::to_string(&message - messages.begin())});
}

void read_prompt(std::string_view id, std::string_view role, const Json& content, EventSink& sink) {
  // Where roles must alternate, a later message may have joined it.
  const Json& first = content.at(0);
  const bool continues = (content.is_string() ? content.string() : first.string("text")) == continue_words;
  if (continues) sink.emit(ContinueAsked{});
  if (continues && content.size() < 2) return;
  const Place place{id, {}, role == "system" || role == "developer" ? Role::system : Role::user};
  sink.emit(RunStarted{});
  if (content.is_string()) emit_text(sink, PartKind::text, id, place, content.string());
  for (const Json& block : content) {
    if (continues && &block == &first) continue;
    if (block["text"].is_string()) {
      emit_text(sink, PartKind::text, id, place, block.string("text"));
      sink.emit(OpaqueAttached{PartKind::text, id, block.pick({"cache_control"})});
    } else {
      sink.emit(PartAdded{PartKind::file, {}, describe_file(block), block, place});
    }
  }
}

}  // namespace runglass
