#include "base/partial_json.hpp"

#include "base/json_parse.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::size_t scalar_size_max = 1024;

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

bool is_scalar_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '-' || c == '+' || c == '.' || c == 'E';
}

}  // namespace

bool PartialJson::append(std::string_view piece, std::size_t depth_max, std::uint32_t values_max) {
  // Counting is much cheaper than building millions of values only to refuse them.
  if (depth_ > 0 && expect_ != Expect::string && has_more_values(piece, values_max)) {
    values_read_ = values_max + 1;
    return false;
  }
  utf8::join(source_, piece);
  if (is_text()) add_to_string(piece);
  while (!piece.empty() && !is_text()) {
    const char c = piece.front();
    std::size_t taken = 1;
    bool valid = true;
    if (expect_ == Expect::string) {
      taken = read_string(piece);
      valid = taken > 0;
    } else if (expect_ == Expect::scalar && is_scalar_character(c)) {
      token_ += c;
      valid = token_.size() < scalar_size_max;
    } else if (expect_ == Expect::scalar) {
      taken = 0;
      valid = end_scalar();
    } else if (!is_space(c)) {
      if ((c == '{' || c == '[') && depth_ >= depth_max) return false;
      valid = read_structure(c);
    }
    if (!valid) read_as_text();
    if (values_read_ > values_max) return false;
    piece.remove_prefix(taken);
  }
  return true;
}

void PartialJson::finish() {
  if (expect_ == Expect::scalar && depth_ == 0) end_scalar();
  if (expect_ == Expect::value && depth_ == 0) assign(Json::object());
  if (!is_whole()) read_as_text();
}

void PartialJson::assign(const Json& value) {
  if (is_whole() && value == value_) return;
  nested_.clear();
  value_ = value;
  source_ = value.dump();
  expect_ = Expect::nothing;
  ++rewrites_;
}

void PartialJson::restart(bool as_text) {
  const std::uint32_t rewrites = rewrites_;
  *this = {};
  rewrites_ = rewrites + 1;
  if (as_text) read_as_text();
}

void PartialJson::read_as_text() {
  if (is_text()) return;
  nested_.clear();
  depth_ = values_read_ = 0;
  in_key_ = false;
  half_.clear();
  value_.reset(Json::Kind::string);
  add_to_string(source_);
  expect_ = Expect::text;
  ++rewrites_;
}

// How many bytes it took, or 0 for what no string may hold.
std::size_t PartialJson::read_string(std::string_view rest) {
  if (!token_.empty() || rest.front() == '\\') {
    token_ += rest.front();
    return read_escape() ? 1 : 0;
  }
  if (rest.front() == '"') {
    if (in_key_) {
      expect_ = Expect::colon;
    } else {
      add_to_string({}, true);
      end_value();
    }
    return 1;
  }
  std::size_t size = 0;
  while (size < rest.size() && rest[size] != '"' && rest[size] != '\\' &&
         static_cast<unsigned char>(rest[size]) >= ' ') {
    ++size;
  }
  add_to_string(rest.substr(0, size));
  return size;
}

bool PartialJson::read_escape() {
  if (token_.size() < (token_.starts_with("\\u") ? 6U : 2U)) return true;
  char32_t unit = 0;
  if (token_[1] == 'u') {
    for (const char digit : std::string_view(token_).substr(2)) {
      const std::size_t place = std::string_view("0123456789abcdefABCDEF").find(digit);
      if (place == std::string_view::npos) return false;
      unit = unit << 4 | static_cast<char32_t>(place < 16 ? place : place - 6);
    }
  } else {
    const std::size_t place = std::string_view("\"\\/bfnrt").find(token_[1]);
    if (place == std::string_view::npos) return false;
    unit = static_cast<unsigned char>("\"\\/\b\f\n\r\t"[place]);
  }
  token_.clear();
  utf8::append(token_, unit);
  add_to_string(token_);
  token_.clear();
  return true;
}

bool PartialJson::read_structure(char c) {
  const bool in_object = depth_ > 0 && container().is_object();
  const bool may_close = expect_ == Expect::comma || expect_ == Expect::first_key || expect_ == Expect::first_value;
  if (may_close && c == (in_object ? '}' : ']')) {
    if (--depth_ > 0) nested_.pop_back();
    end_value();
    return true;
  }
  switch (expect_) {
    case Expect::comma: expect_ = in_object ? Expect::key : Expect::value; return c == ',';
    case Expect::colon: expect_ = Expect::value; return c == ':';
    case Expect::key:
    case Expect::first_key:
      key_.clear();
      in_key_ = true;
      expect_ = Expect::string;
      return c == '"';
    case Expect::value:
    case Expect::first_value: break;
    case Expect::string:
    case Expect::scalar:
    case Expect::nothing:
    case Expect::text: return false;
  }
  if (c == '{' || c == '[') {
    Json& opened = add(c == '{' ? Json::Kind::object : Json::Kind::array);
    if (depth_++ > 0) nested_.push_back(&opened);
    expect_ = c == '{' ? Expect::first_key : Expect::first_value;
  } else if (c == '"') {
    add(Json::Kind::string);
    in_key_ = false;
    expect_ = Expect::string;
  } else {
    token_ = c;
    expect_ = Expect::scalar;
    return is_scalar_character(c);
  }
  return true;
}

bool PartialJson::end_scalar() {
  const Json scalar = parse_json(token_);
  if (!scalar.present()) return false;
  add(scalar.kind(), token_);
  token_.clear();
  end_value();
  return true;
}

void PartialJson::add_to_string(std::string_view text, bool last) {
  if (in_key_) return utf8::join(key_, text);
  utf8::join(half_, text);
  const std::string_view whole = last ? half_ : utf8::whole_characters(half_);
  Json& open = container();
  (depth_ == 0 ? open : open.edit(open.size() - 1)).append_text(whole);
  half_.erase(0, whole.size());
}

Json& PartialJson::add(Json::Kind kind, std::string_view text) {
  ++values_read_;
  if (depth_ > 0) return container().add(kind, container().is_object() ? std::string_view(key_) : "", text);
  value_.reset(kind, text);
  ++rewrites_;
  return value_;
}

}  // namespace runglass
