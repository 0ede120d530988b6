#include "base/json_reader.hpp"

#include <memory>

#include "base/json_lexer.hpp"

namespace runglass {

// The lexer does the reading. nlohmann's parser above it would only add messages that nobody reads.
class JsonReader {
 public:
  JsonReader(std::string_view text, char* buffer) : lexer_({text.data(), text.data() + text.size()}) {
    lexer_.get_string().use(buffer);
  }

  JsonParse read_document(Json& out, std::size_t depth_max) {
    const bool read = read_value(scan(), out, depth_max) && scan() == Token::end_of_input;
    return read ? JsonParse::ok : too_deep_ ? JsonParse::too_deep : JsonParse::malformed;
  }

 private:
  using Token = JsonLexer::token_type;

  [[gnu::noinline]] Token scan() { return lexer_.scan(); }

  [[gnu::noinline]] static void overwrite(std::string& old, std::string_view text) {
    if (text.size() > old.capacity()) {
      old = text;
      return;
    }
    if (old.size() != text.size()) old.resize(text.size());
    char* place = old.data();
    for (const char c : text) *place++ = c;
  }

  bool read_value(Token token, Json& out, std::size_t depth_left) {
    std::string_view text;
    std::size_t children = 0;
    switch (token) {
      case Token::value_string:
      case Token::value_unsigned:
      case Token::value_integer:
      case Token::value_float:
        out.kind_ = token == Token::value_string ? Json::Kind::string : Json::Kind::number;
        text = lexer_.get_string().view();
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
    Token token = scan();
    if (token == closing) return true;
    for (; !keyed || token == Token::value_string; token = scan()) {
      Json& child = count < out.size() ? out.edit(count) : out.add(Json::Kind::absent);
      ++count;
      overwrite(child.key_, keyed ? lexer_.get_string().view() : std::string_view());
      if (keyed && scan() != Token::name_separator) return false;
      if (!read_value(keyed ? scan() : token, child, depth_left)) return false;
      token = scan();
      if (token != Token::value_separator) return token == closing;
    }
    return false;
  }

  JsonLexer lexer_;
  bool too_deep_ = false;
};

JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max) {
  char small[512];
  // With room for a terminator, and for the end-of-text mark that the lexer adds to a broken character.
  const std::size_t room = text.size() + 2;
  const std::unique_ptr<char[]> large(room > sizeof small ? new char[room] : nullptr);
  const JsonParse result = JsonReader(text, large ? large.get() : small).read_document(out, depth_max);
  // The lexer takes a NUL for the end of the text.
  return result == JsonParse::ok && text.find('\0') != std::string_view::npos ? JsonParse::malformed : result;
}

}  // namespace runglass
