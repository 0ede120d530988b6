#include "base/json_parse.hpp"

#include "base/json_reader.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

// nlohmann refuses half a surrogate pair, which streams do send. For a second try, each surrogate's
// escape becomes this noncharacter and its four digits, which is then turned back.
constexpr std::string_view surrogate_mark = "\xEF\xB7\x90";

// Four hex digits from D000 to DFFF.
bool spells_surrogate_block(std::string_view digits) {
  return digits.size() == 4 && (digits[0] | 0x20) == 'd' &&
         digits.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

std::string with_surrogates_marked(std::string_view text) {
  std::string marked;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::string_view rest = text.substr(index);
    if (rest.starts_with("\\u") && spells_surrogate_block(rest.substr(2, 4))) {
      marked += surrogate_mark;
      ++index;
    } else {
      marked += rest.front();
      if (rest.starts_with("\\\\")) marked += text[++index];
    }
  }
  return marked;
}

std::string with_surrogates_restored(std::string_view text) {
  std::string restored;
  for (std::size_t mark = 0; (mark = text.find(surrogate_mark)) != std::string_view::npos;) {
    restored += text.substr(0, mark);
    text.remove_prefix(mark + surrogate_mark.size());
    const std::string_view digits = text.substr(0, 4);
    std::uint32_t unit = 0xFDD0;
    if (spells_surrogate_block(digits)) {
      unit = 0;
      for (const char digit : digits) unit = unit << 4 | ((digit & 0xF) + (digit > '9' ? 9 : 0));
      text.remove_prefix(digits.size());
    }
    std::string half;
    utf8::append(half, unit);
    utf8::join(restored, half);
  }
  return restored += text;
}

void restore_surrogates(Json& value) {
  if (value.is_string()) value.reset(Json::Kind::string, with_surrogates_restored(value.string()));
  for (std::size_t index = 0; index < value.size(); ++index) {
    Json& child = value.edit(index);
    child.rename(with_surrogates_restored(child.key()));
    restore_surrogates(child);
  }
}

}  // namespace

bool has_more_values(std::string_view json, std::size_t limit) {
  if (json.size() <= limit) return false;
  std::size_t values = 1;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == ',' || c == '[' || c == '{')) ++values;
  }
  return values > limit;
}

JsonParse parse_json(std::string_view text, Json& out, std::size_t depth_max) {
  JsonParse result = read_strict_json(text, out, depth_max);
  if (result == JsonParse::malformed) {
    const std::string repaired = utf8::repaired(text);
    result = read_strict_json(with_surrogates_marked(repaired), out, depth_max);
    restore_surrogates(out);
    if (result == JsonParse::ok && repaired != text) result = JsonParse::repaired_utf8;
  }
  if (result >= JsonParse::malformed) out.reset(Json::Kind::absent);
  return result;
}

Json parse_json(std::string_view text, std::size_t depth_max) {
  Json document;
  parse_json(text, document, depth_max);
  return document;
}

}  // namespace runglass
