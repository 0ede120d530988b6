#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "thread/state.hpp"
#include "view/growth.hpp"

namespace runglass {

// Tells one reader, such as a page's snapshot, what has changed in the conversation since it last asked.
// docs/architecture.md lists the operations of a patch.
class View {
 public:
  // All that has changed since the last call, as a JSON array of operations. Empty if nothing has.
  // With a drain, a long patch goes there in pieces, and only its end is returned. It is then cut into several
  // arrays, each followed by a piece that is a newline, so that the reader never needs all of it in one string.
  std::string pull(State& state, const Drain& drain = {});

 private:
  // What the reader has of one message or part.
  struct Seen {
    bool known = false;
    bool has_branches = false;
    std::uint32_t rewrites = 0;
    std::size_t text_size = 0;
    Instant latest_time = 0;
    GrowthCursor input;
    std::vector<std::uint32_t> children;
  };

  Seen& seen(Key key);
  void begin(const char* operation, Key key);
  void write_field(const char* name, const Json& value);
  void write_patch(Key key, const char* name, std::string_view patch);
  void write_queue(const State& state);
  void write_fields(const State& state);
  void write_node(const State& state, const Node& node);
  void write_branches(const Message& message);
  void write_stop_outcomes(const State& state);
  void write_step_times(const Tree& tree);
  void write_text(const Part& part);
  void write_input(const Part& part);
  void write_children(Key parent, std::vector<std::uint32_t> keys);

  Revision revision_ = 0;
  std::vector<Seen> seen_;  // Indexed by the node's key.
  Json run_;
  // What the reader has been told of each answer that a Stop ended.
  std::map<Key, Json> stop_outcomes_;
  std::vector<std::string> branches_;  // The list that was written last, for whichever message.
  std::size_t queued_ = 0;
  bool has_step_times_ = false;
  ConnectionStatus connection_ = ConnectionStatus::idle;
  // These three serve one pull.
  Buffer out_;
  Drain drain_;
  bool drained_ = false;  // Part of the array that is being written has gone to the drain.
};

}  // namespace runglass
