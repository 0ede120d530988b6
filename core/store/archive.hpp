#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "store/live_response.hpp"
#include "thread/state.hpp"

namespace runglass {

inline constexpr const char* thread_format = "runglass-thread";
inline constexpr std::uint32_t thread_format_version = 1;

// A conversation as a list of JSON entries: the first holds all of it, and each later one what has changed.
// docs/thread-format.md describes them.
class Archive {
 public:
  // The next entry, which is absent if nothing has changed. With `whole`, one that begins a new list.
  Json save(State& state, std::string_view protocol, bool whole);
  // Applies an entry to a state that holds the earlier ones and nothing else. Gives the reason why it cannot,
  // and then the state must not be used.
  std::string load(State& state, std::string_view protocol, std::string_view text);

  // Call once the loading is over, so that the next entry holds only what changes from here on.
  void mark_saved(State& state);

  LiveResponse& live_response() { return live_response_; }

 private:
  // What has been stored of one message or part, so that the next entry can hold only the difference.
  struct Slot {
    Node* node = nullptr;
    std::uint64_t fields_hash = 0;
    std::size_t text_size = 0;
    // How often its text had been replaced. While that stays the same, the text has only grown.
    std::uint32_t rewrites = 0;
    // It may have changed since the last entry.
    bool due = false;
  };

  // save.cpp
  void mark(const Node& node);
  void mark_live_nodes(const State& state);
  void mark_changes(const Tree& tree);
  static Json save_node(const State& state, Slot& slot, bool whole);

  // load.cpp. Each gives the name of a field that is damaged, or null.
  const char* load_entry(State& state, const Json& entry);
  const char* load_nodes(State& state, const Json& records);
  const char* make_node(Tree& tree, const Json& record);
  const char* load_part(State& state, Part& part, const Json& record);
  const char* load_message(Tree& tree, Message& message, const Json& record);
  const char* load_run(State& state, const Json& record);
  Node* node_at(const Json& key) const;
  Message* message_at(const Json& key) const;
  Part* part_at(const Json& key) const;

  // Indexed by a node's key. No node has key 0, so that slot serves the run's record.
  std::vector<Slot> slots_ = std::vector<Slot>(1);
  static constexpr Key none_due = std::numeric_limits<Key>::max();
  Key first_due_ = none_due;
  Revision revision_ = 0;
  std::uint32_t entries_ = 0;
  LiveResponse live_response_;
};

}  // namespace runglass
