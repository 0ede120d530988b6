#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <utility>

#include "simulation/dialect.hpp"
#include "simulation/dice.hpp"
#include "simulation/ledger.hpp"

namespace runglass::simulation {

// What the seed makes of the network, and of the server's habits.
struct Weather {
  Dice& dice;
  bool faulty = true;
  std::size_t fault_rarity = 4 + dice.below(60);
  bool resumable = dice.one_in(2);
  bool sends_ids = dice.one_in(2);
  bool closes_at_question = dice.one_in(2);  // A native run then goes on in the answer to the decision.

  bool fault() const { return faulty && dice.one_in(fault_rarity); }
};

// One response's body on its way to the page.
class Body {
 public:
  explicit Body(std::size_t first_event = 0) : next_event_(first_event) {}

  // Takes up what the run has written. An event is repeated only if it has an identity, and lost or overtaken only
  // if it has a sequence number: no client could mend more.
  void carry(const TrueRun& run, const Dialect& dialect, const Weather& weather, Ledger& ledger) {
    for (; next_event_ < run.events.size(); ++next_event_) {
      const TrueEvent& event = run.events[next_event_];
      if (!event.evidence_for.empty()) ledger.calls[event.evidence_for].page_was_told = true;
      const std::size_t number = next_event_ + 1;
      const Frame frame{
          number, (weather.sends_ids ? "id: " + std::to_string(number) + "\n" : "") + "data: " + event.data + "\n\n"};
      if (dialect.is_native && weather.fault() && weather.dice.one_in(3)) continue;
      // The first frame may be partly out, and so keeps its place.
      const bool overtakes = dialect.is_native && frames_.size() > 1 && weather.faulty && weather.dice.one_in(3);
      frames_.insert(frames_.end() - (overtakes ? weather.dice.below(frames_.size()) : 0), frame);
      if ((weather.sends_ids || dialect.is_native) && weather.fault()) late_.push_back(frame);
    }
    if (late_.empty() || (weather.faulty && weather.dice.one_in(2))) return;
    frames_.insert(frames_.end(), late_.begin(), late_.end());
    late_.clear();
  }

  bool is_empty() const { return frames_.empty(); }

  // The next bytes, cut anywhere. `arrived` gains the numbers of the events that they complete.
  std::string take(std::size_t size, std::set<std::size_t>& arrived) {
    std::string chunk;
    while (!frames_.empty() && chunk.size() < size) {
      Frame& frame = frames_.front();
      const std::size_t part = std::min(frame.bytes.size(), size - chunk.size());
      chunk.append(frame.bytes, 0, part);
      if (!frame.bytes.erase(0, part).empty()) break;
      arrived.insert(frame.number);
      frames_.pop_front();
    }
    return chunk;
  }

 private:
  struct Frame {
    std::size_t number;
    std::string bytes;
  };

  std::size_t next_event_;
  std::deque<Frame> frames_;
  std::deque<Frame> late_;  // Repeats that have yet to come.
};

}  // namespace runglass::simulation
