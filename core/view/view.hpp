#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thread/state.hpp"
#include "view/growth.hpp"

namespace runglass {

// One reader's place in the conversation's changes. docs/architecture.md lists the operations of a patch.
class View {
 public:
  // All that has changed since the last call, as a JSON array of operations. Empty if nothing has.
  std::string pull(State& state);

 private:
  struct Seen {
    bool known = false;
    std::uint32_t rewrites = 0;
    std::size_t text_size = 0;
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
  void write_text(const Part& part);
  void write_input(const Part& part);
  void write_children(Key parent, std::vector<std::uint32_t> keys);

  Revision revision_ = 0;
  std::vector<Seen> seen_;  // By key.
  Json run_;
  std::size_t queued_ = 0;
  ConnectionStatus connection_ = ConnectionStatus::idle;
  Buffer out_;
};

}  // namespace runglass
