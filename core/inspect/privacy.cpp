#include "inspect/privacy.hpp"

#include <utility>

#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view cut_mark = "…[cut]";
// This much past the cut is searched too, so that a secret which the cut runs through is still recognised.
constexpr std::size_t look_ahead = 8192;

}  // namespace

Privacy::Privacy(const Json& settings) : bytes_max_(settings["payloadBytes"].count()) {
  for (const Json& path : settings["paths"]) {
    Path keys;
    for (const Json& key : path) keys.emplace_back(key.string());
    if (!keys.empty()) paths_.push_back(std::move(keys));
  }
}

std::string Privacy::redacted(std::string_view text) const {
  return text.empty() ? std::string() : SecretFields(text, paths_, 1).find().applied_to(text);
}

std::string Privacy::cut(std::string text) const {
  if (text.size() <= bytes_max_) return text;
  text.resize(utf8::prefix(text, bytes_max_).size());
  return text.append(cut_mark);
}

std::string Privacy::text(std::string_view text) const {
  return cut(redacted(utf8::prefix(text, bytes_max_ + look_ahead)));
}

std::string Privacy::payload(const char* key, const Json& value) const {
  if (!value.has_value()) return {};
  const std::string document = Json().set(key, value).dump();
  const std::string_view head = utf8::prefix(document, bytes_max_ + look_ahead);
  const std::string masked = SecretFields(head, paths_, 0).find().applied_to(head);
  const std::size_t start = masked.find(':') + 1;
  return cut(masked.substr(start, masked.size() - start - 1));
}

std::string StringCutter::pass(std::string_view chunk) {
  std::string kept;
  for (const char c : chunk) {
    const bool was_cutting = cutting_;
    if (lets_through(c)) kept += c;
    if (cutting_ && !was_cutting) kept += cut_mark;
  }
  return kept;
}

bool StringCutter::lets_through(char c) {
  const bool ends_line = c == '\n' || c == '\r';
  if (!in_string_ || ends_line || (c == '"' && !escaped_)) {
    const bool opens = !in_string_ && c == '"';
    *this = StringCutter(bytes_max_);
    in_string_ = opens;
    return true;
  }
  const bool starts_character = !escaped_ && digits_left_ == 0 && !utf8::is_continuation(c);
  cutting_ = cutting_ || (starts_character && size_ >= bytes_max_);
  ++size_;
  if (digits_left_ > 0) --digits_left_;
  if (escaped_ && c == 'u') digits_left_ = 4;
  escaped_ = !escaped_ && c == '\\';
  return !cutting_;
}

}  // namespace runglass
