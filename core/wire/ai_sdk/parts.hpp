#pragma once

#include "wire/protocol.hpp"

// What stream chunks and stored parts have in common.
namespace runglass::ai_sdk {

// `counted` is the usage that this response has reported so far.
void read_metadata(const Json& metadata, Usage& counted, EventSink& sink);
// Reads the provider metadata and the citations of a text.
void read_text_extras(PartKind kind, std::string_view id, const Json& chunk, EventSink& sink);
ToolStarted tool_start(const Json& chunk, std::string_view name);
// Attaches to the call what must go back with it. The chunk's `providerMetadata` goes back under `metadata_key`.
void read_tool_extras(const Json& chunk, const char* metadata_key, EventSink& sink);
void read_approval(std::string_view call_id, const Json& approval, EventSink& sink);
// A source, file, data or custom part. False for any other type.
bool read_whole_part(const Json& chunk, const Place& place, EventSink& sink);

}  // namespace runglass::ai_sdk
