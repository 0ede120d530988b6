#include "base/json_stand_ins.hpp"

#include <charconv>
#include <cstdint>
#include <optional>

#include "base/json_tokens.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view mark = "\xEF\xB7\x90";
constexpr std::uint32_t mark_code_point = 0xFDD0;
constexpr std::size_t hex_digits = 4;
constexpr std::size_t long_string_size = 256;
constexpr std::size_t digits_that_fit_a_double = 300;
constexpr std::size_t nowhere = std::string_view::npos;

std::optional<std::uint32_t> leading_code_unit(std::string_view text) {
  if (text.size() < hex_digits) return {};
  std::uint32_t unit = 0;
  const char* const end = text.data() + hex_digits;
  return std::from_chars(text.data(), end, unit, 16).ptr == end ? std::optional(unit) : std::nullopt;
}

bool starts_with_escape_to_mark(std::string_view text) {
  const std::uint32_t unit = text.starts_with("\\u") ? leading_code_unit(text.substr(2)).value_or(0) : 0;
  return (unit >= 0xD800 && unit <= 0xDFFF) || unit == mark_code_point;
}

bool has_exponent(std::string_view number) { return number.find_first_of("eE") != nowhere; }

std::string without_marks(std::string_view text) {
  std::string restored;
  for (std::size_t at = 0; (at = text.find(mark)) != nowhere; text.remove_prefix(at + mark.size() + hex_digits)) {
    restored += text.substr(0, at);
    std::string unit;
    utf8::append(unit, leading_code_unit(text.substr(at + mark.size())).value_or(utf8::replacement));
    utf8::join(restored, unit);
  }
  return restored += text;
}

}  // namespace

JsonStandIns::JsonStandIns(std::string_view original) {
  for (std::size_t at = 0; at < original.size();) {
    const JsonToken found = next_json_token(original, at);
    const std::string_view token = found.in(original);
    text_ += original.substr(at, found.start - at);
    at = found.end;
    if (!token.starts_with('"')) {
      write_number(token);
    } else if (found.plain && token.size() >= long_string_size) {
      taken_.push_back(token.substr(1, token.size() - 2));
      text_.append("\"").append(mark).append("\"");
    } else if (found.plain) {
      text_ += token;
    } else {
      write_string(token);
    }
  }
}

void JsonStandIns::write_string(std::string_view token) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < token.size(); ++at) {
    if (token[at] == mark.front() && token.substr(at).starts_with(mark)) {
      text_.append(token.substr(copied, at - copied)).append(mark).append("fdd0");
      copied = at + mark.size();
    } else if (token[at] == '\\') {
      if (starts_with_escape_to_mark(token.substr(at))) {
        text_.append(token.substr(copied, at - copied)).append(mark);
        copied = at + 2;
      }
      ++at;
    }
  }
  text_ += token.substr(copied);
}

// Each run of digits is cut to its first two, which keeps whatever is wrong with the number, such as a leading zero.
void JsonStandIns::write_number(std::string_view token) {
  if (token.size() < digits_that_fit_a_double && !has_exponent(token)) {
    text_ += token;
    return;
  }
  taken_.push_back(token);
  std::size_t run = 0;
  for (const char c : token) {
    run = c >= '0' && c <= '9' ? run + 1 : 0;
    if (run <= 2) text_ += c;
  }
  if (!has_exponent(token)) text_ += "e0";
}

void JsonStandIns::restore_key(Json& member) {
  if (member.key() == mark) {
    member.rename(taken_[restored_++]);
  } else if (member.key().find(mark) != nowhere) {
    member.rename(without_marks(member.key()));
  }
}

void JsonStandIns::restore(Json& document) {
  if (document.string() == mark || has_exponent(document.spelling())) {
    document.reset(document.kind(), taken_[restored_++]);
  } else if (document.string().find(mark) != nowhere) {
    document.reset(Json::Kind::string, without_marks(document.string()));
  }
  for (std::size_t index = 0; index < document.size(); ++index) {
    restore_key(document.edit(index));
    restore(document.edit(index));
  }
}

}  // namespace runglass
