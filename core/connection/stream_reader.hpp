#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json_sequence.hpp"
#include "connection/replay_filter.hpp"
#include "wire/framing.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// Turns the bytes of one response into events for the reducer, over as many bodies as reconnecting takes.
//
// Each event must count once. A frame whose id and data came before is dropped here, before it is decoded. Where frames
// have no ids, or the ids prove not to be unique, the `ReplayFilter` drops the repeats after decoding.
class StreamReader final : public EventSink {
 public:
  // `found_after_reload` is for a response that this page did not ask for, and may be joining in the middle.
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
  // The id of the last event, to resume from. Empty if the ids cannot be trusted.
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
  std::map<std::uint64_t, std::uint64_t> seen_;  // The hash of each event's data, by the hash of its id.
  // The entry in `seen_` of the frame before, in this body.
  std::uint64_t* last_seen_ = nullptr;
  std::uint32_t response_;
  std::size_t news_ = 0;
  bool found_after_reload_;
  // The next event is the first of a resumed body, and will show whether that is a replay.
  bool rejoining_;
  bool sent_cursor_ = false;
  // The resumed body began with a frame that had no id, although the request named one.
  bool opened_without_id_ = false;
  // False once one id has come with two different events.
  bool ids_identify_ = true;
  // The server has sent a frame twice in a row that cannot have been meant twice.
  bool stutters_ = false;
  bool understood_any_ = false;
  // An event could not be read. If none is ever understood, the stream is of another protocol.
  bool foreign_ = false;
  // The current frame has only added text, so nothing else can follow from it.
  bool only_text_ = true;
};

}  // namespace runglass
