#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "base/json_sequence.hpp"
#include "connection/replay_filter.hpp"
#include "wire/framing.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// Reads one response, over as many bodies as reconnecting takes, into the state. Each event counts once.
class StreamReader final : public EventSink {
 public:
  // A response with no request behind it is one that was found after a reload.
  StreamReader(State& state, Protocol& protocol, bool found_after_reload);

  // The next bytes are a new body that goes on with this response, or replays it.
  void reconnect();
  void feed(std::string_view bytes);
  void finish();

  // False once the turn has moved on from this response.
  bool is_current() const { return response_ == state_.responses; }
  bool understood_any() const { return understood_any_; }
  // How many events have brought something new.
  std::size_t news() const { return news_; }
  std::string_view cursor() const { return ids_identify_ ? framer_.last_event_id() : std::string_view(); }
  const Framer& framer() const { return framer_; }

  void emit(const Event& event) override;
  void merge_history(const Json& messages, bool prune) override;

 private:
  void read(const Frame& frame);
  void decode(const Frame& frame);
  bool is_duplicate(const Frame& frame);
  void rejoin(const Event& first);

  State& state_;
  Protocol& protocol_;
  Framer framer_;
  ReplayFilter filter_;
  JsonSequence events_;
  std::unordered_map<std::uint64_t, std::uint64_t> seen_;  // The hash of each event's data, by the hash of its id.
  std::uint32_t response_;
  std::size_t news_ = 0;
  bool found_after_reload_;
  bool rejoining_;
  bool sent_cursor_ = false;
  bool opened_without_id_ = false;
  bool ids_identify_ = true;
  bool understood_any_ = false;
  bool foreign_ = false;   // An event could not be read. With none understood, the stream is of another protocol.
  bool only_text_ = true;  // The frame in hand has done no more than add text.
};

}  // namespace runglass
