#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace runglass {

// How far a view has seen a value that grows only at its end: the size at each level down its last children.
class GrowthCursor {
 public:
  void move_to_end(const Json& value);
  bool is_behind(const Json& value) const;
  // For a string, the added text. For a container, `[growth of the child that was last, its key, added children]`.
  void write_growth(const Json& value, Buffer& out, std::size_t level = 0) const;

 private:
  std::vector<std::uint32_t> sizes_;
};

}  // namespace runglass
