#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace runglass {

using Revision = std::uint32_t;

// Keeps the latest JSON Patches to a value, so that a reader who already has the value need not get all of it again.
class PatchLog {
 public:
  void note_replacement(Revision revision);
  // `value` is the value after the patch. Once the patches are longer than the value, they are dropped, and readers
  // get the whole value.
  void note_patch(Revision revision, const Json& patch, const Json& value);

  bool replaced_after(Revision seen) const { return replaced_ > seen; }
  // One patch, as text, for a reader who has seen the last replacement. Empty if there is no news.
  std::string patch_after(Revision seen) const;

 private:
  Revision replaced_ = 1;
  std::size_t room_ = 0;    // How long `operations_` may grow.
  std::string operations_;  // The operations as JSON text, each with a comma before it.
  std::vector<Revision> revisions_;
  std::vector<std::uint32_t> starts_;  // For each of `revisions_`, where its patch starts in `operations_`.
};

}  // namespace runglass
