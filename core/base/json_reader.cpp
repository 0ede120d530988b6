// The one use of nlohmann_json: its parser calls a handler for each token, and the handler builds a Json.
#include "base/json_reader.hpp"

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace runglass {
namespace {

// The public members are nlohmann's SAX interface. One that returns false stops the parser.
class JsonBuilder {
 public:
  JsonBuilder(Json& document, std::size_t depth_max) : document_(document), depth_max_(depth_max) {}

  bool null() { return add_leaf(Json::Kind::null, {}); }
  bool boolean(bool value) { return add_leaf(Json::Kind::boolean, value ? "true" : "false"); }
  // JSON has only one way to write a whole number, so printing it gives its spelling back. The parser calls the
  // first of these for every number that has a minus sign.
  bool number_integer(std::int64_t value) {
    return add_leaf(Json::Kind::number, value == 0 ? "-0" : std::to_string(value));
  }
  bool number_unsigned(std::uint64_t value) { return add_leaf(Json::Kind::number, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& spelling) { return add_leaf(Json::Kind::number, spelling); }
  bool string(const std::string& text) { return add_leaf(Json::Kind::string, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const std::exception& /*error*/) {
    return false;
  }

  bool is_too_deep() const { return open_.size() > depth_max_; }

 private:
  Json& add(Json::Kind kind, std::string_view text) {
    if (open_.empty()) {
      document_.reset(kind, text);
      return document_;
    }
    Json& parent = *open_.back();
    return parent.add(kind, parent.is_object() ? std::string_view(key_) : std::string_view(), text);
  }

  bool add_leaf(Json::Kind kind, std::string_view text) {
    add(kind, text);
    return true;
  }

  bool open(Json::Kind kind) {
    open_.push_back(&add(kind, {}));
    return !is_too_deep();
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json& document_;
  std::size_t depth_max_;
  std::vector<Json*> open_;  // Only the last of these grows, so none of them moves.
  std::string key_;
};

}  // namespace

JsonParse read_strict_json(std::string_view text, Json& out, std::size_t depth_max) {
  JsonBuilder builder(out, depth_max);
  if (!nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder)) {
    return builder.is_too_deep() ? JsonParse::too_deep : JsonParse::malformed;
  }
  // The parser takes a NUL for the end of the text, and would ignore whatever follows it.
  return text.find('\0') == std::string_view::npos ? JsonParse::ok : JsonParse::malformed;
}

}  // namespace runglass
