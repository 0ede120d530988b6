// The only file that includes nlohmann_json, so that its templates are instantiated once.
#include "base/json_parse.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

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
      std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
      text.remove_prefix(digits.size());
    }
    std::string half;
    utf8::append(half, unit);
    utf8::join(restored, half);
  }
  return restored += text;
}

class Builder {
 public:
  Builder(Json& root, std::size_t depth_max, bool marked) : root_(root), depth_max_(depth_max), marked_(marked) {}

  bool too_deep() const { return too_deep_; }

  bool null() { return add(Json::Kind::null, {}); }
  bool boolean(bool value) { return add(Json::Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add_integer(0 - static_cast<std::uint64_t>(value), true); }
  bool number_unsigned(std::uint64_t value) { return add_integer(value, false); }
  bool number_float(double /*value*/, const std::string& spelling) { return add(Json::Kind::number, spelling); }
  bool string(const std::string& text) {
    return marked_ ? add(Json::Kind::string, with_surrogates_restored(text)) : add(Json::Kind::string, text);
  }
  bool key(const std::string& text) {
    key_ = text;
    if (marked_) key_ = with_surrogates_restored(text);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& /*error*/) {
    return false;
  }

 private:
  bool add(Json::Kind kind, std::string_view text) {
    if (parent_ == nullptr) {
      root_.reset(kind, text);
      last_ = &root_;
    } else {
      last_ = &parent_->add(kind, parent_->is_object() ? std::string_view(key_) : std::string_view(), text);
    }
    return true;
  }

  bool add_integer(std::uint64_t magnitude, bool negative) {
    char digits[24];
    char* first = std::end(digits);
    do {
      *--first = static_cast<char>('0' + magnitude % 10);
      magnitude /= 10;
    } while (magnitude != 0);
    if (negative) *--first = '-';
    return add(Json::Kind::number, {first, std::end(digits)});
  }

  bool open(Json::Kind kind) {
    too_deep_ = ancestors_.size() + (parent_ == nullptr ? 0 : 1) >= depth_max_;
    if (too_deep_) return false;
    add(kind, {});
    if (parent_ != nullptr) ancestors_.push_back(parent_);
    parent_ = last_;
    return true;
  }

  bool close() {
    if (ancestors_.empty()) return true;
    parent_ = ancestors_.back();
    ancestors_.pop_back();
    return true;
  }

  Json& root_;
  std::size_t depth_max_;
  bool marked_;
  bool too_deep_ = false;
  Json* parent_ = nullptr;
  Json* last_ = nullptr;
  std::vector<Json*> ancestors_;
  std::string key_;
};

JsonParse build(std::string_view text, Json& out, std::size_t depth_max, bool marked) {
  // nlohmann would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos) return JsonParse::malformed;
  Builder builder(out, depth_max, marked);
  // Not json::sax_parse, which would also link the readers of five binary formats.
  auto input = nlohmann::detail::input_adapter(text.data(), text.data() + text.size());
  nlohmann::detail::parser<nlohmann::json, decltype(input)> parser(std::move(input));  // NOLINT(*-move-const-arg)
  if (parser.sax_parse(&builder)) return JsonParse::ok;
  return builder.too_deep() ? JsonParse::too_deep : JsonParse::malformed;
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
