#include "trust/json_lines.hpp"

#include <algorithm>

#include "base/json_parse.hpp"

namespace runglass::trust {
namespace {

constexpr std::size_t listed_faults_max = 10;
constexpr char record_separator = '\x1e';

}  // namespace

const Json* JsonLines::next() {
  while (!rest_.empty()) {
    const auto end =
        std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r' || c == record_separator; });
    const std::string_view text(rest_.begin(), end);
    rest_.remove_prefix(text.size());
    const bool is_ended = rest_.starts_with('\n') || rest_.starts_with('\r');
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    line_ = lines_ended_ + 1;
    if (is_ended) ++lines_ended_;
    if (text.find_first_not_of(" \t") == std::string_view::npos) continue;
    parse_json(text, record_, json_depth_ceiling);
    if (record_.is_object()) return &record_;
    refuse(is_ended || !text.starts_with('{') ? "It is not a JSON object on one line of UTF-8." : "It is cut off.");
  }
  return nullptr;
}

void JsonLines::refuse(std::string_view message) {
  if (++fault_count_ > listed_faults_max) return;
  first_faults_.add(Json::Kind::object).set_number("line", line_).set("message", message);
}

Json JsonLines::faults() const { return Json().set_number("count", fault_count_).set("first", first_faults_); }

}  // namespace runglass::trust
