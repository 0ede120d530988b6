#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace runglass {

// Remembers how much of a call's streaming arguments a view has seen. They only grow at their end, so it is enough to
// keep the size of the value, of its last child, of that one's last child, and so on.
class GrowthCursor {
 public:
  void move_to_end(const Json& value);
  bool is_behind(const Json& value) const;
  // Writes what was added: for a string the new text, and for a container
  // `[growth of the child that was last, its key, added children]`.
  void write_growth(const Json& value, Buffer& out, std::size_t level = 0) const;

 private:
  std::vector<std::uint32_t> sizes_;
};

}  // namespace runglass
