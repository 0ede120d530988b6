#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

// Lets a response be replayed from its start, with no event ids, without doubling or shrinking anything.
// It counts events of each kind and bytes of each text, so the replay may cut its deltas differently.
class ReplayFilter {
 public:
  enum class Verdict : std::uint8_t { continuation, replay, other_run };

  // What a stream is, from its first event after a reconnect.
  Verdict judge(const Event& event, bool sent_cursor) const;
  void rewind();
  // Takes back a rewind: what follows is new after all.
  void catch_up();
  // Reduces whatever is new in the event, and says whether anything was.
  bool pass(State& state, const Event& event);

 private:
  struct Tally {
    std::size_t delivered = 0;
    std::size_t seen = 0;  // Less than `delivered` while a replay catches up.
    std::uint64_t hash = 0;
    std::string replayed;
  };

  Tally& tally(std::uint64_t key);
  Tally& channel(PartKind kind, std::string_view id);
  bool pass_delta(State& state, const Event& event, PartKind kind, std::string_view id, std::string_view text);

  std::unordered_map<std::uint64_t, std::uint64_t> places_;
  std::vector<Tally> tallies_;
  std::uint64_t first_key_ = 0;
  std::uint64_t last_start_key_ = 0;  // Of the latest delta's channel, which the next most likely shares.
  Tally* last_channel_ = nullptr;
};

}  // namespace runglass
