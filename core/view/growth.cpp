#include "view/growth.hpp"

namespace runglass {
namespace {

bool can_grow(const Json& value) { return value.is_string() || value.is_array() || value.is_object(); }

std::uint32_t size_of(const Json& value) {
  return static_cast<std::uint32_t>(value.is_string() ? value.string().size() : value.size());
}

}  // namespace

void GrowthCursor::move_to_end(const Json& value) {
  sizes_.clear();
  for (const Json* level = &value; can_grow(*level); level = &level->back()) sizes_.push_back(size_of(*level));
}

bool GrowthCursor::is_behind(const Json& value) const {
  const Json* level = &value;
  for (const std::uint32_t size : sizes_) {
    if (size_of(*level) != size) return true;
    level = &level->back();
  }
  return false;
}

void GrowthCursor::write_growth(const Json& value, Buffer& out, std::size_t level) const {
  if (level == sizes_.size()) {
    out += "null";
    return;
  }
  const std::size_t seen = sizes_[level];
  if (value.is_string()) return write_json_string(out, value.string().substr(seen));
  out += '[';
  write_growth(value.at(seen - 1), out, level + 1);
  out += ',';
  write_json_string(out, value.at(seen - 1).key());
  out += ',';
  value.write_from(seen, out);
  out += ']';
}

}  // namespace runglass
