#pragma once

#include "events/events.hpp"
#include "thread/answer.hpp"

// Which message a stream's content goes into.
namespace runglass {

// Tells which message the server is writing. The id is empty for content that does not say.
void identify_answer(State& state, std::string_view message_id);
Part& add_part(State& state, PartKind kind, std::string_view id, const Place& place);
// Removes the parts from `first` on. With `keep_effects`, calls that had an effect stay.
void remove_parts(State& state, Message& message, std::size_t first, bool keep_effects);
// A replay announces this call, so the card that was kept for it makes way for one in its proper place.
void give_way_to_replay(State& state, std::string_view id, std::string_view name);

}  // namespace runglass
