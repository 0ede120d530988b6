#include "base/json_parse.hpp"

#include "base/byte_search.hpp"
#include "base/json_reader.hpp"
#include "base/json_stand_ins.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

// From this size on, it pays to take long runs of a string straight from the text.
constexpr std::size_t large_size = 2048;

JsonParse read_with_stand_ins(std::string_view text, Json& out, std::size_t depth_max) {
  JsonStandIns stand_ins(text);
  const JsonParse result = read_strict_json(stand_ins.text(), out, depth_max);
  if (result == JsonParse::ok) stand_ins.restore(out);
  return result;
}

}  // namespace

bool has_more_values(std::string_view json, std::size_t limit) {
  if (json.size() <= limit) return false;
  std::size_t values = 1;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (in_string) at = find_json_escapable(json, at);
    if (at == json.size()) break;
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == ',' || c == '[' || c == '{')) ++values;
  }
  return values > limit;
}

JsonParse parse_json(std::string_view text, Json& out, std::size_t depth_max) {
  JsonParse result = text.size() < large_size ? read_strict_json(text, out, depth_max) : JsonParse::malformed;
  if (result == JsonParse::malformed) result = read_with_stand_ins(text, out, depth_max);
  if (result == JsonParse::malformed) {
    if (const std::string repaired = utf8::repaired(text); repaired != text) {
      result = read_with_stand_ins(repaired, out, depth_max);
      if (result == JsonParse::ok) result = JsonParse::repaired_utf8;
    }
  }
  if (result == JsonParse::malformed || result == JsonParse::too_deep) out.reset(Json::Kind::absent);
  return result;
}

Json parse_json(std::string_view text, std::size_t depth_max) {
  Json document;
  parse_json(text, document, depth_max);
  return document;
}

}  // namespace runglass
