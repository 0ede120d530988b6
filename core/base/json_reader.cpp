// Builds a value from tokens. nlohmann's own parser would only add messages that nobody reads.
#include "base/json_reader.hpp"

#include <memory>

#include "base/buffer.hpp"

namespace runglass {

using Token = JsonLexer::Token;

class JsonReader {
 public:
  JsonReader(std::string_view text, char* buffer, JsonLeaves* leaves) : lexer_(text, buffer), leaves_(leaves) {
    if (leaves != nullptr) leaves->count = 0;
  }

  JsonParse read_document(Json& out, std::size_t depth_max) {
    const bool read = read_value(lexer_.next(), out, depth_max) && lexer_.is_at_end();
    return read ? JsonParse::ok : too_deep_ ? JsonParse::too_deep : JsonParse::malformed;
  }

  static void overwrite(Json& out, Json::Kind kind, std::string_view text = {}) {
    out.kind_ = kind;
    overwrite(out.text_, text);
  }

 private:
  [[gnu::noinline]] static void overwrite(std::string& old, std::string_view text) {
    if (old.size() != text.size()) old.resize(text.size());
    copy_bytes(text, old.data());
  }

  bool read_value(Token token, Json& out, std::size_t depth_left) {
    std::size_t children = 0;
    if (read_leaf(lexer_, token, out)) {
      if (leaves_ != nullptr && leaves_->count < leaves_->all.size())
        leaves_->all[leaves_->count++] = {&out, lexer_.token_start(), lexer_.place()};
    } else if (token == Token::begin_array || token == Token::begin_object) {
      overwrite(out, token == Token::begin_array ? Json::Kind::array : Json::Kind::object);
      too_deep_ = depth_left == 0;
      if (too_deep_ || !read_children(out, children, depth_left - 1)) return false;
    } else if (token == Token::literal_true || token == Token::literal_false) {
      overwrite(out, Json::Kind::boolean, token == Token::literal_true ? "true" : "false");
    } else if (token == Token::literal_null) {
      overwrite(out, Json::Kind::null);
    } else {
      return false;
    }
    while (out.size() > children) out.remove(out.size() - 1);
    return true;
  }

  bool read_children(Json& out, std::size_t& count, std::size_t depth_left) {
    const bool keyed = out.is_object();
    const Token closing = keyed ? Token::end_object : Token::end_array;
    Token token = lexer_.next();
    if (token == closing) return true;
    for (; !keyed || token == Token::string; token = lexer_.next()) {
      Json& child = count < out.size() ? out.edit(count) : add_child(out);
      ++count;
      overwrite(child.key_, keyed ? lexer_.spelling() : std::string_view());
      if (keyed && lexer_.next(':', Token::colon) != Token::colon) return false;
      if (!read_value(keyed ? lexer_.next() : token, child, depth_left)) return false;
      token = lexer_.next(',', Token::comma);
      if (token != Token::comma) return token == closing;
    }
    return false;
  }

  Json& add_child(Json& out) {
    if (leaves_ != nullptr) leaves_->count = 0;
    leaves_ = nullptr;
    return out.add(Json::Kind::absent);
  }

  JsonLexer lexer_;
  JsonLeaves* leaves_;
  bool too_deep_ = false;
};

[[gnu::noinline]] bool read_leaf(const JsonLexer& lexer, Token token, Json& out) {
  if (token < Token::string || token > Token::fraction) return false;
  JsonReader::overwrite(out, token == Token::string ? Json::Kind::string : Json::Kind::number, lexer.spelling());
  return true;
}

JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max, JsonLeaves* leaves) {
  char small[512];
  const std::size_t room = text.size() + JsonLexer::spare_room;
  const std::unique_ptr<char[]> large(room > sizeof small ? new char[room] : nullptr);
  return JsonReader(text, large ? large.get() : small, leaves).read_document(out, depth_max);
}

}  // namespace runglass
