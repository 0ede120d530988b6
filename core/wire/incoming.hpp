#pragma once

#include <cstdint>

#include "wire/protocol.hpp"

// What every protocol needs in order to read whole messages.
namespace runglass {

void emit_text(EventSink& sink, PartKind kind, std::string_view id, const Place& place, std::string_view text,
               bool cut_off = false);
// `arguments` is a value, or JSON text if `as_text`.
void emit_call(EventSink& sink, const ToolStarted& start, const Json& arguments, bool as_text);
// Whether the protocol marked a result as an error. It is `none` in a format that has no such mark.
enum class ResultFlag : std::uint8_t { success, error, none };
constexpr ResultFlag error_if(bool failed) { return failed ? ResultFlag::error : ResultFlag::success; }
// A result that is the JSON text of an object or an array is parsed, so that the page gets the value.
void emit_result(EventSink& sink, std::string_view id, const Json& content, ResultFlag flag,
                 bool may_echo_denial = false);

// The words of an error, however the server wrapped them.
std::string_view error_message(const Json& error);
// The same, followed by the provider's own words where a gateway such as OpenRouter has them apart.
std::string error_reason(const Json& error);

// The fields of a file part, for a block in any provider's format or in MCP's.
Json describe_file(const Json& block);
// The first of these members that is a string and not empty.
std::string_view first_string(const Json& object, std::initializer_list<const char*> keys);

}  // namespace runglass
