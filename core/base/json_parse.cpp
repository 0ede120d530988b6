#include "base/json_parse.hpp"

#include "base/json_lexer.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

// nlohmann refuses half a surrogate pair, which streams do send. For a second try, each surrogate's
// escape becomes this noncharacter and its four digits, and the builder turns that back.
constexpr std::string_view surrogate_mark = "\xEF\xB7\x90";

std::string with_surrogates_marked(std::string_view text) {
  std::string marked;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::string_view rest = text.substr(index);
    if (rest.starts_with("\\ud") || rest.starts_with("\\uD")) {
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
    if (digits.starts_with('d') || digits.starts_with('D')) {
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

// The lexer does the reading. nlohmann's parser above it would only add messages that nobody reads.
class Builder {
 public:
  Builder(std::string_view text, bool marked) : lexer_({text.data(), text.data() + text.size()}), marked_(marked) {}

  JsonParse read_document(Json& out, std::size_t depth_max) {
    out.reset(Json::Kind::absent);
    const bool read = read_value(lexer_.scan(), out, depth_max) && lexer_.scan() == Token::end_of_input;
    return read ? JsonParse::ok : too_deep_ ? JsonParse::too_deep : JsonParse::malformed;
  }

 private:
  using Token = JsonLexer::token_type;

  std::string_view string() {
    std::string& text = lexer_.get_string();
    if (marked_) text = with_surrogates_restored(text);
    return text;
  }

  bool read_value(Token token, Json& out, std::size_t depth_left) {
    switch (token) {
      case Token::value_string: out.reset(Json::Kind::string, string()); return true;
      case Token::value_unsigned:
      case Token::value_integer:
      case Token::value_float: out.reset(Json::Kind::number, string()); return true;
      case Token::literal_true: out.reset(Json::Kind::boolean, "true"); return true;
      case Token::literal_false: out.reset(Json::Kind::boolean, "false"); return true;
      case Token::literal_null: out.reset(Json::Kind::null); return true;
      case Token::begin_array: return read_children(Json::Kind::array, Token::end_array, out, depth_left);
      case Token::begin_object: return read_children(Json::Kind::object, Token::end_object, out, depth_left);
      default: return false;
    }
  }

  bool read_children(Json::Kind kind, Token closing, Json& out, std::size_t depth_left) {
    too_deep_ = depth_left == 0;
    if (too_deep_) return false;
    out.reset(kind);
    Token token = lexer_.scan();
    if (token == closing) return true;
    const bool keyed = kind == Json::Kind::object;
    for (; !keyed || token == Token::value_string; token = lexer_.scan()) {
      Json& child = out.add(Json::Kind::absent, keyed ? string() : std::string_view());
      if (keyed && lexer_.scan() != Token::name_separator) return false;
      if (!read_value(keyed ? lexer_.scan() : token, child, depth_left - 1)) return false;
      token = lexer_.scan();
      if (token != Token::value_separator) return token == closing;
    }
    return false;
  }

  JsonLexer lexer_;
  bool marked_;
  bool too_deep_ = false;
};

JsonParse build(std::string_view text, Json& out, std::size_t depth_max, bool marked) {
  // The lexer would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos) return JsonParse::malformed;
  return Builder(text, marked).read_document(out, depth_max);
}

}  // namespace

JsonParse parse_json(std::string_view text, Json& out, std::size_t depth_max) {
  JsonParse result = build(text, out, depth_max, false);
  if (result == JsonParse::malformed) {
    const std::string repaired = utf8::repaired(text);
    result = build(with_surrogates_marked(repaired), out, depth_max, true);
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
