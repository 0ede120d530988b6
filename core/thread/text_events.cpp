// Events about text and reasoning.
#include "base/utf8.hpp"
#include "thread/ending.hpp"
#include "thread/placement.hpp"
#include "thread/reduce.hpp"
#include "thread/text.hpp"
#include "thread/told.hpp"

namespace runglass {
namespace {

Part* current_part(State& state, PartKind kind, std::string_view id) {
  Part* part = state.last_streamed;
  if (part == nullptr || part->kind != kind || std::string_view(part->id) != id) part = state.tree.find_part(kind, id);
  return part != nullptr && part->response == state.responses ? part : nullptr;
}

Part& open_text(State& state, Part& part) {
  part.open = true;
  part.cut_off = !is_active(state.run.status);
  state.tree.touch_fields(part);
  return part;
}

// A delta with no start: the rest of a part from before a reload, or else a part of its own.
Part* adopt_delta(State& state, const TextDelta& event) {
  const bool rejoins = state.run.is_unplaced();
  if (rejoins) {
    state.run.opening = Opening::joined;  // A replay would have started the part.
    identify_answer(state, {});
  }
  const std::vector<Part*>& parts = answer(state).parts;
  Part* const last = parts.empty() ? nullptr : parts.back();
  if (last != nullptr && last->kind == event.kind && last->response == state.responses && !state.run.started()) {
    state.tree.rename_part(*last, event.id);
    return &open_text(state, *last);
  }
  if ((rejoins && event.text.empty()) || !tolerate(state, "Text came with no start", event.id)) return nullptr;
  return &open_text(state, add_part(state, event.kind, event.id, {}));
}

void append_text(State& state, Part& part, std::string_view text) {
  if (text.empty()) return;
  if (part.message->text_size + text.size() > state.config.limits.text_bytes) {
    return abandon_run(state, {"text_too_large", "A message's text is larger than limits.textBytes.", false});
  }
  part.message->text_size += text.size();
  if (is_frozen(state)) return utf8::join(part.held, text);
  const bool first = part.text.empty();
  utf8::join(part.text, text);
  state.tree.touch_content(part);
  if (first) state.tree.touch_place(part);
}

}  // namespace

void replace_text(State& state, Part& part, std::string_view text) {
  if (!text.starts_with(part.text)) {
    if (is_frozen(state)) return;
    part.message->text_size -= std::min(part.message->text_size, part.text.size());
    part.text.clear();
    ++part.rewrites;
    state.tree.touch_fields(part);
    state.tree.touch_place(part);
    state.tree.touch_branch();
  }
  part.held.clear();
  append_text(state, part, text.substr(part.text.size()));
}

void apply(State& state, const TextStarted& event) {
  Part* const earlier = state.importing ? nullptr : current_part(state, event.kind, event.id);
  if (earlier != nullptr && earlier->open) {
    if (!event.may_be_open) tolerate(state, "Text was started twice", event.id);
  } else if (earlier != nullptr && event.continues && earlier == earlier->message->parts.back() &&
             state.run.responding()) {
    state.last_streamed = &open_text(state, *earlier);
  } else {
    state.last_streamed = &open_text(state, add_part(state, event.kind, event.id, event.place));
  }
}

void apply(State& state, const TextDelta& event) {
  Part* part = current_part(state, event.kind, event.id);
  if (part == nullptr) {
    part = adopt_delta(state, event);
  } else if (!part->open && !event.replaces && !event.text.empty() &&
             !tolerate(state, "Text came after its end", event.id)) {
    return;
  }
  if (part == nullptr) return;
  state.last_streamed = part;
  if (event.replaces) return replace_text(state, *part, event.text);
  append_text(state, *part, event.text);
}

void apply(State& state, const TextEnded& event) {
  Part* const part = current_part(state, event.kind, event.id);
  if (part == nullptr || !part->open) {
    if (!state.run.is_unplaced()) tolerate(state, "Text was ended that was not open", event.id);
    return;
  }
  part->open = false;
  if (part->started_at != 0) part->ended_at = time_stamp(state);
  // A server closes what is open when it stops or fails, which does not make the text whole.
  part->cut_off = part->cut_off || event.cut_off;
  part->unsettled = part->unsettled || event.unsettled;
  part->news = event.news;
  // Only in a prompt are they sure not to be a model's own words.
  if (part->message->role == Role::user) read_news(state, event.news);
  state.tree.touch_fields(*part);
}

void apply(State& state, const CitationAdded& event) {
  Part* const part = current_part(state, PartKind::text, event.text_id);
  if (part == nullptr) return;
  part->fields.ensure("citations", Json::Kind::array).push(event.citation);
  state.tree.touch_fields(*part);
}

}  // namespace runglass
