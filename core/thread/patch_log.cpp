#include "thread/patch_log.hpp"

#include "base/text.hpp"

namespace runglass {
namespace {

std::size_t text_size_of(const Json& value) {
  std::size_t size = 0;
  const Drain count = [&size](std::string_view piece) { size += piece.size(); };
  Buffer rest(count);
  value.write(rest);
  return size + rest.size();
}

}  // namespace

void PatchLog::note_replacement(Revision revision) {
  replaced_ = revision;
  operations_.clear();
  revisions_.clear();
  starts_.clear();
}

void PatchLog::note_patch(Revision revision, const Json& patch, const Json& value) {
  if (patch.size() == 0) return;
  if (operations_.empty()) room_ = text_size_of(value);
  revisions_.push_back(revision);
  starts_.push_back(static_cast<std::uint32_t>(operations_.size()));
  for (const Json& operation : patch) (operations_ += ',') += operation.dump();
  if (operations_.size() > room_) note_replacement(revision);
}

std::string PatchLog::patch_after(Revision seen) const {
  std::size_t start = operations_.size();
  for (std::size_t index = revisions_.size(); index > 0 && revisions_[index - 1] > seen;) start = starts_[--index];
  return start == operations_.size() ? "" : concat({"[", std::string_view(operations_).substr(start + 1), "]"});
}

}  // namespace runglass
