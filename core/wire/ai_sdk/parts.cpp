#include "wire/ai_sdk/parts.hpp"

#include "base/text.hpp"

namespace runglass::ai_sdk {
namespace {

// The hosted tools that only search or fetch.
constexpr const char* provider_reads[] = {"web_search",    "web_search_preview", "web_fetch", "file_search",
                                          "google_search", "url_context",        "x_search"};

}  // namespace

void read_metadata(const Json& metadata, Usage& counted, EventSink& sink) {
  if (!metadata.has_value()) return;
  sink.emit(MetadataMerged{metadata});
  sink.emit(TraceIdentified{metadata.string("traceId")});
  // The SDK has no usage chunk. Its guide puts the totals in the metadata, under one of these names.
  const Json& usage = metadata[metadata["totalUsage"].present() ? "totalUsage" : "usage"];
  if (!usage.is_object()) return;
  const Usage before = counted;
  counted = {usage["inputTokens"].number(before.input_tokens), usage["outputTokens"].number(before.output_tokens),
             usage["usd"].number(before.usd)};
  sink.emit(UsageAdded{counted.input_tokens - before.input_tokens, counted.output_tokens - before.output_tokens,
                       counted.usd - before.usd});
}

void read_text_extras(PartKind kind, std::string_view id, const Json& chunk, EventSink& sink) {
  if (!chunk["providerMetadata"].has_value() && !chunk["citations"].has_value()) return;
  sink.emit(OpaqueAttached{kind, id, chunk.pick({"providerMetadata", "citations"})});
  for (const Json& given : chunk["citations"]) {
    Json citation = given["source"].pick({"url", "title"});
    citation.set("citedText", given["citedText"]).set("start", given["startIndex"]).set("end", given["endIndex"]);
    sink.emit(CitationAdded{id, citation});
  }
}

ToolStarted tool_start(const Json& chunk, std::string_view name) {
  const bool on_server = chunk["providerExecuted"].is_true();
  return {.id = chunk.string("toolCallId"),
          .name = name,
          .title = chunk.string("title"),
          .on_server = on_server,
          .only_reads = on_server && index_in(provider_reads, name) < std::size(provider_reads),
          .text_input = chunk.is("inputEncoding", "text")};
}

void read_tool_extras(const Json& chunk, const char* metadata_key, EventSink& sink) {
  Json opaque =
      chunk.pick({"providerExecuted", "toolMetadata", "title", "callProviderMetadata", "resultProviderMetadata"});
  opaque.set_if_true("dynamic", chunk["dynamic"].is_true() || chunk.is("type", "dynamic-tool"));
  if (chunk["providerMetadata"].has_value()) opaque.set(metadata_key, chunk["providerMetadata"]);
  if (opaque.size() > 0) sink.emit(OpaqueAttached{PartKind::tool, chunk.string("toolCallId"), opaque});
}

void read_approval(std::string_view call_id, const Json& approval, EventSink& sink) {
  Json details;
  details.set_if_any("prompt", approval.string("requestReason"));
  sink.emit(ApprovalRequested{.id = approval.string("id"),
                              .call_id = call_id,
                              .details = details,
                              .opaque = approval,
                              .automatic = approval["isAutomatic"].is_true()});
}

bool read_whole_part(const Json& chunk, const Place& place, EventSink& sink) {
  const std::string_view type = chunk.string("type");
  Json fields;
  std::string id;
  PartKind kind = PartKind::opaque;
  if (type.starts_with("data-")) {
    if (chunk["transient"].is_true()) {
      sink.emit(TransientData{type.substr(5), chunk["data"]});
      return true;
    }
    kind = PartKind::data;
    fields.set("name", type.substr(5)).merge(chunk.pick({"id"}), false);
    fields.set("data", chunk["data"]);
    if (chunk["id"].is_string()) id = concat({type, ":", chunk.string("id")});
  } else if (type == "source-url" || type == "source-document") {
    kind = PartKind::source;
    fields = chunk.pick({"url", "title", "mediaType", "filename"});
    fields.set("id", chunk.string("sourceId"));
  } else if (type == "file" || type == "reasoning-file") {
    kind = PartKind::file;
    fields = chunk.pick({"url", "mediaType", "filename"});
  } else if (type == "steering-message") {
    kind = PartKind::data;
    fields.set("name", type).set("data", chunk["parts"]);
  } else if (type != "custom") {
    return false;
  }
  sink.emit(PartAdded{kind, id, fields, chunk, place});
  return true;
}

}  // namespace runglass::ai_sdk
