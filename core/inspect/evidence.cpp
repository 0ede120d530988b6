#include "inspect/evidence.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "inspect/terminal.hpp"

namespace runglass {
namespace {

constexpr std::size_t lines_at_each_end = 1000;

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    plain += text.substr(0, at);
    const std::size_t end = text.find_first_not_of("0123456789;?", at + 2);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return plain.append(text);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

std::string shown(std::string_view line) {
  std::string text;
  for (std::size_t tab = line.find('\t'); tab != std::string_view::npos; tab = line.find('\t')) {
    text += printable(line.substr(0, tab)) + '\t';
    line.remove_prefix(tab + 1);
  }
  return text + printable(line);
}

struct Line {
  const char* kind;
  std::uint32_t before = 0;
  std::uint32_t after = 0;
};

// One side of a hunk, as in `-12,3`.
struct Range {
  std::uint32_t next = 0;
  std::uint32_t left = 0;

  std::uint32_t take() {
    left -= std::min(left, 1U);
    return next++;
  }
};

Range range_after(std::string_view header, char sign) {
  header.remove_prefix(std::min(header.find(sign), header.size() - 1) + 1);
  header = header.substr(0, header.find(' '));
  const std::size_t comma = header.find(',');
  const auto number = [](std::string_view digits) {
    return Json(Json::Kind::number, digits.substr(0, digits.find_first_not_of("0123456789"))).count();
  };
  return {number(header), comma == std::string_view::npos ? 1 : number(header.substr(comma + 1))};
}

bool opens_hunk(std::string_view line) { return line.starts_with("@@ -"); }

// A hunk's counts say where it ends, since a removed line may itself start with "--".
Line read_diff_line(std::string_view line, Range& before, Range& after) {
  if (opens_hunk(line)) {
    before = range_after(line, '-');
    after = range_after(line, '+');
    return {"hunk"};
  }
  if (before.left + after.left == 0 || line.starts_with('\\')) return {"header"};
  if (line.starts_with('+')) return {"added", 0, after.take()};
  if (line.starts_with('-')) return {"removed", before.take(), 0};
  return {"plain", before.take(), after.take()};
}

bool tells_of_failure(std::string_view line) {
  static constexpr const char* signs[] = {"FAIL", "ERROR", "Error:", "error:", "not ok", "✗", "✖"};
  return std::ranges::any_of(signs, [line](const char* sign) { return line.find(sign) != std::string_view::npos; });
}

}  // namespace

Json read_evidence(std::string_view text, const Privacy& privacy) {
  const std::string safe = privacy.redacted(without_escapes(text));
  const std::vector<std::string_view> lines = lines_of(safe);
  const auto hunk = std::ranges::find_if(lines, opens_hunk);
  const bool is_diff = hunk != lines.end() && (hunk == lines.begin() || hunk[-1].starts_with("+++ "));
  Json listed = Json::array();
  Range before;
  Range after;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line line =
        is_diff ? read_diff_line(lines[index], before, after)
                : Line{tells_of_failure(lines[index]) ? "failure" : "plain", 0, static_cast<std::uint32_t>(index + 1)};
    if (index >= lines_at_each_end && index + lines_at_each_end < lines.size()) {
      if (index > lines_at_each_end) continue;
      const auto count = static_cast<double>(lines.size() - 2 * lines_at_each_end);
      listed.add(Json::Kind::object).set("kind", "omitted").set("text", "").set_number("count", count);
      continue;
    }
    Json& entry = listed.add(Json::Kind::object).set("kind", line.kind).set("text", shown(privacy.text(lines[index])));
    if (line.before != 0) entry.set_number("before", line.before);
    if (line.after != 0) entry.set_number("after", line.after);
  }
  return Json().set("format", is_diff ? "diff" : "log").set("lines", std::move(listed));
}

}  // namespace runglass
