#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace runglass {

using Revision = std::uint32_t;

// The JSON Patches that a value has had of late, so that a reader who has the value need not get all of it again.
class PatchLog {
 public:
  void note_replacement(Revision revision);
  // `value` is the outcome. Once the patches outgrow it, they are dropped and it counts as replaced.
  void note_patch(Revision revision, const Json& patch, const Json& value);

  bool replaced_after(Revision seen) const { return replaced_ > seen; }
  // One patch, as text, for a reader who has seen the last replacement. Empty if there is no news.
  std::string patch_after(Revision seen) const;

 private:
  Revision replaced_ = 1;
  std::size_t room_ = 0;
  std::string operations_;  // Each has a comma before it.
  std::vector<Revision> revisions_;
  std::vector<std::uint32_t> starts_;  // Of the patch that has the same place in `revisions_`.
};

}  // namespace runglass
