#include "connection/stream_reader.hpp"

#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "connection/history_reader.hpp"
#include "thread/ending.hpp"
#include "thread/exchange.hpp"
#include "thread/history.hpp"
#include "thread/progress.hpp"
#include "thread/reduce.hpp"
#include "thread/turn.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

constexpr std::size_t excerpt_size = 80;
// The bit of an entry in `seen_` that says that the frame added to a text or to arguments.
constexpr std::uint64_t is_delta = 1;

bool adds_text(const Event& event) {
  if (const auto* text = std::get_if<TextDelta>(&event)) return !text->text.empty() && !text->replaces;
  const auto* input = std::get_if<ToolInputDelta>(&event);
  return input != nullptr && !input->text.empty() && !input->replaces;
}

}  // namespace

StreamReader::StreamReader(State& state, Protocol& protocol, bool found_after_reload)
    : state_(state),
      protocol_(protocol),
      framer_(state.config.limits.event_bytes),
      response_(state.responses),
      found_after_reload_(found_after_reload),
      rejoining_(found_after_reload) {}

void StreamReader::reconnect() {
  framer_.begin_body();
  last_seen_ = nullptr;
  rejoining_ = true;
  sent_cursor_ = !cursor().empty();
}

void StreamReader::feed(std::string_view bytes) {
  Frame frame;
  while (is_current() && framer_.next(bytes, frame)) read(frame);
  if (framer_.too_large())
    abandon_run(state_, {"event_too_large", "An event is larger than limits.eventBytes.", false});
}

void StreamReader::finish() {
  // A last line that is not whole was cut off, which the missing final event will say.
  if (Frame frame; framer_.finish(frame)) {
    if (has_more_values(frame.data, state_.config.limits.json_values) || parse_json(frame.data).present()) read(frame);
  }
  if (!is_current()) return;
  if (understood_any_) return protocol_.end_of_body(*this);
  if (foreign_) fail_run(state_, {"not_a_stream", "None of the server's events is this protocol's. Check `protocol`."});
}

void StreamReader::read(const Frame& frame) {
  if (is_duplicate(frame)) return;
  count_event(state_);
  only_text_ = true;
  // A resumed stream may repeat its start event, with no id, which looks like a replay. A new id after that shows that
  // the server is going on from the cursor.
  if (!frame.id.empty() && std::exchange(opened_without_id_, false)) filter_.catch_up();
  if (rejoining_) opened_without_id_ = sent_cursor_ && frame.id.empty();
  decode(frame);
  // What follows from an event happens before the next, so that the cuts between chunks make no difference.
  if (!only_text_) proceed(state_);
}

void StreamReader::decode(const Frame& frame) {
  // This runs for every event, and testing one letter first spares nearly all of them the comparison.
  if (frame.data.size() > 1 && frame.data[1] == 'D' && frame.data.starts_with("[DONE]")) {
    if (understood_any_ || !foreign_) protocol_.close(*this);
    return;
  }
  if (has_more_values(frame.data, state_.config.limits.json_values)) return refuse_many_values(state_);
  switch (events_.read(frame.data, state_.config.limits.json_depth)) {
    case JsonParse::repaired_utf8:
      emit(Irregularity{Irregularity::Kind::note, "invalid_utf8",
                        "Bytes that are not UTF-8 were replaced with U+FFFD."});
      [[fallthrough]];
    case JsonParse::ok:
      if (frame.is_failure) return emit(RunFailed{{}, error_reason(events_.document())});
      return protocol_.decode(frame.name, events_.document(), *this);
    case JsonParse::too_deep:
      return abandon_run(state_, {"json_too_deep", "An event is nested deeper than limits.jsonDepth.", false});
    case JsonParse::malformed: break;
  }
  if (frame.name == "error" || frame.is_failure) return emit(RunFailed{{}, utf8::repaired(frame.data)});
  static constexpr const char* signs_of_life[] = {"ping", "keepalive", "keep-alive", "heartbeat"};
  if (frame.data.empty() || index_in(signs_of_life, frame.name) < std::size(signs_of_life)) return;
  malformed(utf8::repaired(utf8::prefix(frame.data, excerpt_size)));
}

bool StreamReader::is_duplicate(const Frame& frame) {
  const std::uint64_t* const previous = std::exchange(last_seen_, nullptr);
  if (frame.id.empty() || !ids_identify_) return false;
  const std::uint64_t data = hash_of(frame.data) & ~is_delta;
  std::uint64_t& seen = *(last_seen_ = &seen_[hash_of(frame.id)]);
  if ((seen & ~is_delta) == data) {
    // An id may be a time, which two deltas in a row can share, as they can their text.
    const bool may_be_meant = previous == &seen && (seen & is_delta) != 0;
    stutters_ = stutters_ || (!may_be_meant && !sent_cursor_);
    if (stutters_ || !may_be_meant) return true;
  }
  // If this id came before with another event, the server's ids are not unique, and only the filter can find repeats.
  ids_identify_ = seen == 0;
  seen = data;
  return false;
}

void StreamReader::emit(const Event& event) {
  if (!is_current()) return;
  if (const auto* irregularity = std::get_if<Irregularity>(&event); irregularity == nullptr) {
    if (rejoining_) rejoin(event);
    understood_any_ = true;
  } else if (found_after_reload_ || (!understood_any_ && framer_.format() == Framer::Format::ndjson)) {
    // The body may be no stream at all, such as an error in JSON, so the answer is not marked as incomplete. Events out
    // of order are not even reported, as they are normal when a run is joined in the middle.
    if (irregularity->kind != Irregularity::Kind::out_of_order)
      diagnose(state_, irregularity->code, irregularity->message);
    return;
  } else {
    foreign_ = true;
  }
  if (last_seen_ != nullptr && adds_text(event)) *last_seen_ |= is_delta;
  only_text_ = only_text_ && only_adds_text(event);
  if (filter_.pass(state_, event)) ++news_;
  // The event may have begun another run on the same stream, which this reader then follows.
  if (!state_.hang_up) response_ = state_.responses;
}

void StreamReader::rejoin(const Event& first) {
  rejoining_ = false;
  if (found_after_reload_) {
    found_after_reload_ = false;
    return rejoin_after_reload(state_);
  }
  const ReplayFilter::Verdict verdict = filter_.judge(first, sent_cursor_);
  if (verdict == ReplayFilter::Verdict::other_run) {
    filter_ = {};
    return on_other_run(state_);
  }
  if (verdict == ReplayFilter::Verdict::replay) filter_.rewind();
  if (state_.run.status == RunStatus::error) rejoin_lost_run(state_);
}

void StreamReader::merge_history(const Json& messages, bool prune) {
  // A replay must not merge the same messages again. They are no event, so an empty one is counted in their place.
  const std::size_t news = news_;
  emit(MetadataMerged{Json::none()});
  if (news == news_) return;
  const State snapshot = read_snapshot(state_, protocol_, messages);
  for (const Json& note : snapshot.diagnostics) {
    if (note.is("code", "unknown_content")) diagnose(state_, note.string("code"), note.string("message"));
  }
  merge_snapshot(state_, snapshot, prune);
  show_progress(state_);
}

}  // namespace runglass
