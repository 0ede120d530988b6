#pragma once

#include "wire/protocol.hpp"

// What every protocol needs in order to read whole messages. They know the words that outgoing.hpp writes,
// so a cut-off text or an unknown outcome survives a trip through the server's store.
namespace runglass {

void emit_text(EventSink& sink, PartKind kind, std::string_view id, const Place& place, std::string_view text,
               bool cut_off = false);
// `arguments` is a value, or JSON text if `as_text`.
void emit_call(EventSink& sink, const ToolStarted& start, const Json& arguments, bool as_text);
// A result that came as text shows as the object or array that it spells, if it does.
void emit_result(EventSink& sink, std::string_view id, const Json& content, bool failed, bool may_echo_denial = false);

// The words of an error, however the server wrapped them.
std::string_view error_message(const Json& error);

}  // namespace runglass
