#include "connection/replay_filter.hpp"

#include <utility>

#include "base/text.hpp"
#include "thread/reduce.hpp"

namespace runglass {
namespace {

std::uint64_t start_key(PartKind kind, std::string_view id) {
  return hash_of(id, empty_hash + static_cast<unsigned>(kind));
}

// An event and its repeat have the same key. Events that share a key are told apart only by their order.
std::uint64_t key_of(const Event& event) {
  if (const auto* text = std::get_if<TextStarted>(&event)) return start_key(text->kind, text->id);
  if (const auto* tool = std::get_if<ToolStarted>(&event); tool != nullptr && !tool->implied) {
    return start_key(PartKind::tool, tool->id);
  }
  std::uint64_t key = empty_hash * (event.index() + 2);
  if (const auto* run = std::get_if<RunStarted>(&event)) return hash_of(run->run_id, hash_of(run->message_id, key));
  // A replay may leave out preliminary results and passing data. Their content goes into the key, so that a later event
  // is not mistaken for one that was left out.
  if (const auto* result = std::get_if<ToolResult>(&event))
    return hash_of(result->id, key + static_cast<unsigned>(result->status));
  if (const auto* part = std::get_if<PartAdded>(&event)) return hash_of(part->fields.dump(), hash_of(part->id, key));
  if (const auto* data = std::get_if<TransientData>(&event)) return hash_of(data->data.dump(), key);
  return key;
}

void reduce_delta(State& state, PartKind kind, std::string_view id, std::string_view text, bool replaces) {
  reduce(state, kind == PartKind::tool ? Event(ToolInputDelta{id, text, replaces})
                                       : Event(TextDelta{kind, id, text, replaces}));
}

}  // namespace

ReplayFilter::Verdict ReplayFilter::judge(const Event& event, bool sent_cursor) const {
  if (first_key_ == 0) return Verdict::continuation;
  const bool starts = std::holds_alternative<RunStarted>(event);
  if (key_of(event) == first_key_ && (starts || !sent_cursor)) return Verdict::replay;
  return starts ? Verdict::other_run : Verdict::continuation;
}

void ReplayFilter::rewind() {
  for (Tally& each : tallies_) {
    each.seen = 0;
    each.replayed.clear();
  }
}

void ReplayFilter::catch_up() {
  for (Tally& each : tallies_) each.seen = each.delivered;
  last_channel_ = nullptr;
}

bool ReplayFilter::pass(State& state, const Event& event) {
  if (const auto* text = std::get_if<TextDelta>(&event); text != nullptr && !text->replaces) {
    return pass_delta(state, event, text->kind, text->id, text->text);
  }
  if (const auto* input = std::get_if<ToolInputDelta>(&event); input != nullptr && !input->replaces) {
    return pass_delta(state, event, PartKind::tool, input->id, input->text);
  }
  const std::uint64_t key = key_of(event);
  // The decoder reports a gap, and the server never sent it. So it always passes, and is not counted as the first
  // event.
  const bool is_gap = std::holds_alternative<GapChanged>(event);
  if (first_key_ == 0 && !is_gap && !std::holds_alternative<Irregularity>(event)) first_key_ = key;
  last_channel_ = nullptr;
  Tally& count = tally(key);
  if (++count.seen <= count.delivered && !is_gap) return false;
  count.delivered = count.seen;
  if (const auto* end = std::get_if<TextEnded>(&event)) {
    // The replay's text ends sooner than the one that showed, so it is another text.
    const Tally& text = channel(end->kind, end->id);
    if (text.seen < text.delivered) reduce_delta(state, end->kind, end->id, text.replayed, true);
  }
  reduce(state, event);
  return true;
}

ReplayFilter::Tally& ReplayFilter::tally(std::uint64_t key) {
  std::uint64_t& place = places_[key];
  if (place == 0) {
    tallies_.emplace_back();
    place = tallies_.size();
  }
  return tallies_[place - 1];
}

// Servers reuse ids, as for the text of each step. So a channel is named by its id and by how often that has started.
ReplayFilter::Tally& ReplayFilter::channel(PartKind kind, std::string_view id) {
  const std::uint64_t key = start_key(kind, id);
  if (last_channel_ == nullptr || key != last_start_key_) {
    last_start_key_ = key;
    last_channel_ = &tally(hash_of("channel", key + tally(key).seen));
  }
  return *last_channel_;
}

bool ReplayFilter::pass_delta(State& state, const Event& event, PartKind kind, std::string_view id,
                              std::string_view text) {
  Tally& bytes = channel(kind, id);
  const bool catching_up = bytes.seen < bytes.delivered;
  bytes.seen += text.size();
  if (!catching_up) {
    bytes.hash = hash_of(text, bytes.hash);
    bytes.delivered = bytes.seen;
    reduce(state, event);
    return true;
  }
  bytes.replayed += text;
  if (bytes.seen < bytes.delivered) return false;
  const std::string replayed = std::exchange(bytes.replayed, {});
  const std::size_t known = std::exchange(bytes.delivered, bytes.seen);
  const bool same = hash_of(std::string_view(replayed).substr(0, known), 0) == bytes.hash;
  bytes.hash = hash_of(replayed, 0);
  if (same && known == replayed.size()) return false;
  reduce_delta(state, kind, id, std::string_view(replayed).substr(same ? known : 0), !same);
  return true;
}

}  // namespace runglass
