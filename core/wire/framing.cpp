#include "wire/framing.hpp"

#include <algorithm>

#include "base/byte_search.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view bom = "\xEF\xBB\xBF";
constexpr std::size_t field_name_allowance = 6;

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Invalid UTF-8 in an event's data is repaired when that is parsed. A name or an id is never parsed, so it is repaired
// here.
void assign_as_utf8(Buffer& field, std::string_view value) {
  field.clear();
  if (find_json_special(value, 0) == value.size()) {
    field += value;
  } else {
    field += utf8::repaired(value);
  }
}

}  // namespace

void Framer::begin_body() {
  format_ = Format::unknown;
  bom_bytes_ = 0;
  after_cr_ = too_large_ = false;
  dispatched_ = true;
  line_.clear();
}

// Skips a byte-order mark and blank lines, and tells the format from the first other character.
void Framer::sniff(std::string_view& chunk) {
  for (; !chunk.empty(); chunk.remove_prefix(1)) {
    const char c = chunk.front();
    if (bom_bytes_ < bom.size() && c == bom[bom_bytes_]) {
      ++bom_bytes_;
      continue;
    }
    bom_bytes_ = bom.size();
    if (is_line_end(c)) {
      line_.clear();
    } else if (c == ' ' || c == '\t') {
      line_.clear();
      line_ += c;  // It belongs to the field's name, if this is SSE.
    } else {
      format_ = c == '{' ? Format::ndjson : c == '<' ? Format::markup : Format::sse;
      return;
    }
  }
}

bool Framer::next(std::string_view& chunk, Frame& frame) {
  if (format_ == Format::unknown) sniff(chunk);
  if (dispatched_) {
    dispatched_ = has_data_ = has_id_ = false;
    name_.clear();
    data_.clear();
  }
  while (!chunk.empty() && format_ != Format::markup) {
    if (after_cr_ && chunk.front() == '\n') chunk.remove_prefix(1);
    const std::size_t size = find_line_end(chunk);
    too_large_ = data_.size() + line_.size() + size > event_bytes_max_ + field_name_allowance;
    if (too_large_) return false;

    std::string_view line = chunk;
    line.remove_suffix(chunk.size() - size);
    const bool whole = size < chunk.size();
    after_cr_ = whole && chunk[size] == '\r';
    chunk.remove_prefix(whole ? size + 1 : size);
    if (!whole || line_.size() > 0) line = line_ += line;
    if (!whole) break;
    const bool complete = read_line(line, frame);
    line_.clear();
    if (complete) return dispatched_ = true;
  }
  return false;
}

bool Framer::finish(Frame& frame) { return format_ == Format::ndjson && read_line(line_, frame); }

bool Framer::read_line(std::string_view line, Frame& frame) {
  if (format_ == Format::ndjson) {
    if (line.find_first_not_of(" \t") == std::string_view::npos) return false;
    data_.clear();
    frame = {{}, data_ += line, {}};
    return true;
  }
  if (line.empty()) {
    if (has_id_) last_event_id_ = id_;
    frame = {name_, data_, has_id_ ? std::string_view(id_) : std::string_view()};
    if (has_data_) return true;
    has_id_ = false;
    name_.clear();
    return false;
  }
  std::size_t colon = 0;
  while (colon < line.size() && line[colon] != ':') ++colon;
  std::string_view value = line;
  value.remove_prefix(std::min(colon + 1, line.size()));
  if (!value.empty() && value.front() == ' ') value.remove_prefix(1);
  line.remove_suffix(line.size() - colon);
  if (!has_data_ && !value.empty() && (line == "error" || line == R"({"error")")) {
    data_ += value.substr(0, line.front() == '{' ? value.rfind('}') : value.size());
    frame = {{}, data_, {}, true};
    return true;
  }
  read_field(line, value);
  return false;
}

void Framer::read_field(std::string_view name, std::string_view value) {
  if (name == "data") {
    if (has_data_) data_ += '\n';
    data_ += value;
    has_data_ = true;
  } else if (name == "event") {
    assign_as_utf8(name_, value);
  } else if (name == "id" && value.find('\0') == std::string_view::npos) {
    assign_as_utf8(id_, value);
    has_id_ = true;
  } else if (name == "retry" && !value.empty() && value.find_first_not_of("0123456789") == std::string_view::npos) {
    retry_ = 0;
    for (const char digit : value) retry_ = retry_ * 10 + (digit - '0');
  }
}

}  // namespace runglass
