#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <utility>

#include "simulation/scene.hpp"

namespace runglass::simulation {

// One response's body on its way to the page.
class Body {
 public:
  explicit Body(std::size_t first_event = 0) : next_event_(first_event) {}

  // Takes up what the run has written. An event is repeated only if it has an identity, and lost or overtaken only
  // if it has a sequence number: no client could mend more.
  void carry(const TrueRun& run, Scene& scene) {
    for (; next_event_ < run.events.size(); ++next_event_) {
      const TrueEvent& event = run.events[next_event_];
      if (!event.evidence_for.empty()) scene.ledger.calls[event.evidence_for].page_was_told = true;
      const std::size_t number = next_event_ + 1;
      const Frame frame{number, (scene.sends_ids ? "id: " + std::to_string(number) + "\n" : "") + event.frame};
      if (scene.is_native && scene.fault() && scene.dice.one_in(3)) continue;
      // The first frame may be partly out, and so keeps its place.
      const bool overtakes = scene.is_native && frames_.size() > 1 && scene.faulty && scene.dice.one_in(3);
      frames_.insert(frames_.end() - (overtakes ? scene.dice.below(frames_.size()) : 0), frame);
      last_number_ = number;
      if ((scene.sends_ids || scene.is_native) && scene.fault()) late_.push_back(frame);
    }
    if (late_.empty() || (scene.faulty && scene.dice.one_in(2))) return;
    // A delta that comes twice in a row under one id is taken to be meant twice.
    if (!scene.is_native && late_.front().number == last_number_) return;
    last_number_ = late_.back().number;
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
  std::size_t last_number_ = 0;
  std::deque<Frame> frames_;
  std::deque<Frame> late_;  // Repeats that have yet to come.
};

}  // namespace runglass::simulation
