// Builds a value from tokens. nlohmann's own parser would only add messages that nobody reads.
#include "base/json_reader.hpp"

#include <memory>

#include "base/buffer.hpp"
#include "base/json_lexer.hpp"

namespace runglass {

using Token = JsonLexer::Token;

class JsonReader {
 public:
  JsonReader(std::string_view text, char* buffer) : lexer_(text, buffer) {}

  JsonParse read_document(Json& out, std::size_t depth_max) {
    const bool read = read_value(lexer_.next(), out, depth_max) && lexer_.is_at_end();
    return read ? JsonParse::ok : too_deep_ ? JsonParse::too_deep : JsonParse::malformed;
  }

 private:
  // One event is much like the last, so `old` mostly has the size and often the content.
  [[gnu::noinline]] static void overwrite(std::string& old, std::string_view text) {
    if (old.size() != text.size()) old.resize(text.size());
    copy_bytes(text, old.data());
  }

  bool read_value(Token token, Json& out, std::size_t depth_left) {
    std::string_view text;
    std::size_t children = 0;
    switch (token) {
      case Token::string:
      case Token::unsigned_number:
      case Token::negative_number:
      case Token::fraction:
        out.kind_ = token == Token::string ? Json::Kind::string : Json::Kind::number;
        text = lexer_.spelling();
        break;
      case Token::literal_true:
      case Token::literal_false:
        out.kind_ = Json::Kind::boolean;
        text = token == Token::literal_true ? "true" : "false";
        break;
      case Token::literal_null: out.kind_ = Json::Kind::null; break;
      case Token::begin_array:
      case Token::begin_object:
        out.kind_ = token == Token::begin_array ? Json::Kind::array : Json::Kind::object;
        too_deep_ = depth_left == 0;
        if (too_deep_ || !read_children(out, children, depth_left - 1)) return false;
        break;
      default: return false;
    }
    overwrite(out.text_, text);
    while (out.size() > children) out.remove(out.size() - 1);
    return true;
  }

  bool read_children(Json& out, std::size_t& count, std::size_t depth_left) {
    const bool keyed = out.is_object();
    const Token closing = keyed ? Token::end_object : Token::end_array;
    Token token = lexer_.next();
    if (token == closing) return true;
    for (; !keyed || token == Token::string; token = lexer_.next()) {
      Json& child = count < out.size() ? out.edit(count) : out.add(Json::Kind::absent);
      ++count;
      overwrite(child.key_, keyed ? lexer_.spelling() : std::string_view());
      if (keyed && lexer_.next(':', Token::colon) != Token::colon) return false;
      if (!read_value(keyed ? lexer_.next() : token, child, depth_left)) return false;
      token = lexer_.next(',', Token::comma);
      if (token != Token::comma) return token == closing;
    }
    return false;
  }

  JsonLexer lexer_;
  bool too_deep_ = false;
};

JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max) {
  char small[512];
  const std::size_t room = text.size() + 2;
  const std::unique_ptr<char[]> large(room > sizeof small ? new char[room] : nullptr);
  return JsonReader(text, large ? large.get() : small).read_document(out, depth_max);
}

}  // namespace runglass
