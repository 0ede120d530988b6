#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

// Drops what a reconnect repeats, on a stream whose events have no ids.
//
// After a cut, a server may go on where it stopped, or send the whole response again. A replay must neither double the
// text nor take it off the screen and type it again. Comparing events one for one would not do, as a server that has
// stored the answer may cut it into other deltas, and may leave out events that only mattered at the time.
//
// So the filter counts. Events are sorted by a key, such as "the start of call c1", and the deltas of one text or one
// call's arguments form a channel. Each key and each channel has a `Tally` of two numbers, in events or in bytes: how
// much has been delivered to the reducer, and how much has been seen in the current pass over the response. Normally
// they are equal. A replay sets every `seen` back to 0, and nothing passes until it overtakes `delivered` again.
//
// Replayed text is also compared, by its hash, with what was delivered. If it differs or ends sooner, the server has
// written another text, which then replaces the one that showed.
class ReplayFilter {
 public:
  enum class Verdict : std::uint8_t { continuation, replay, other_run };

  // Tells from the first event after a reconnect whether the new body goes on, replays, or belongs to another run.
  // `sent_cursor` is whether the request had a `Last-Event-ID`.
  Verdict judge(const Event& event, bool sent_cursor) const;
  // A replay begins.
  void rewind();
  // Undoes `rewind`, for a body that looked like a replay and then proved to bring only new events.
  void catch_up();
  // Reduces whatever is new in the event, and says whether anything was.
  bool pass(State& state, const Event& event);

 private:
  struct Tally {
    std::size_t delivered = 0;
    std::size_t seen = 0;  // Less than `delivered` while a replay catches up.
    // For a channel: the hash of the bytes that were delivered, and the bytes that the replay has brought so far.
    std::uint64_t hash = 0;
    std::string replayed;
  };

  Tally& tally(std::uint64_t key);
  Tally& channel(PartKind kind, std::string_view id);
  bool pass_delta(State& state, const Event& event, PartKind kind, std::string_view id, std::string_view text);

  // For each key, its index in `tallies_` plus one.
  std::map<std::uint64_t, std::uint64_t> places_;
  std::vector<Tally> tallies_;
  // The key of the response's first event, by which a replay is recognised.
  std::uint64_t first_key_ = 0;
  // The channel of the latest delta, and the key of its start. The next delta is usually for the same one.
  std::uint64_t last_start_key_ = 0;
  Tally* last_channel_ = nullptr;
};

}  // namespace runglass
