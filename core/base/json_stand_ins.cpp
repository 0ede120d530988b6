#include "base/json_stand_ins.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/byte_search.hpp"
#include "base/json_tokens.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view mark = "\xEF\xB7\x90";
constexpr std::string_view run_stand_in = "\xEF\xB7\x90.";
constexpr std::uint32_t mark_code_point = 0xFDD0;
constexpr std::size_t hex_digits = 4;
constexpr std::size_t long_run_size = 16;
constexpr std::size_t digits_that_fit_a_double = 300;
constexpr std::size_t nowhere = std::string_view::npos;

std::optional<std::uint32_t> leading_code_unit(std::string_view text) {
  const std::string_view digits = text.substr(0, hex_digits);
  std::uint32_t unit = 0;
  const char* const stop = std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr;
  if (static_cast<std::size_t>(stop - digits.data()) < hex_digits) return std::nullopt;
  return unit;
}

bool starts_with_escape_to_mark(std::string_view text) {
  const std::uint32_t unit = text.starts_with("\\u") ? leading_code_unit(text.substr(2)).value_or(0) : 0;
  return (unit >= 0xD800 && unit <= 0xDFFF) || unit == mark_code_point;
}

// An escape, a character that is not ASCII, or one byte such as a quote.
std::size_t size_of_special(std::string_view text) {
  if (text.front() != '\\') return utf8::decode(text).size;
  return text.starts_with("\\u") ? 2 + hex_digits : 2;
}

bool has_exponent(std::string_view number) { return number.find_first_of("eE") != nowhere; }

}  // namespace

JsonStandIns::JsonStandIns(std::string_view original) {
  for (std::size_t at = 0; at < original.size();) {
    const JsonToken found = next_json_token(original, at);
    const std::string_view token = found.in(original);
    text_ += original.substr(at, found.start - at);
    at = found.end;
    if (token.starts_with('"')) {
      write_string(token);
    } else {
      write_number(token);
    }
  }
}

void JsonStandIns::write_string(std::string_view rest) {
  while (!rest.empty()) {
    std::size_t size = find_json_special(rest, 0);
    if (size >= long_run_size) {
      taken_.push_back(rest.substr(0, size));
      text_ += run_stand_in;
    } else if (size > 0) {
      text_ += rest.substr(0, size);
    } else if (rest.starts_with(mark)) {
      size = mark.size();
      (text_ += mark) += "fdd0";
    } else if (starts_with_escape_to_mark(rest)) {
      size = 2 + hex_digits;
      (text_ += mark) += rest.substr(2, hex_digits);
    } else {
      size = std::min(size_of_special(rest), rest.size());
      text_ += rest.substr(0, size);
    }
    rest.remove_prefix(size);
  }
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

std::string JsonStandIns::restored(std::string_view text) {
  std::string whole;
  for (std::size_t at = 0; (at = text.find(mark)) != nowhere;) {
    whole += text.substr(0, at);
    text.remove_prefix(at + mark.size());
    if (const auto unit = leading_code_unit(text)) {
      std::string character;
      utf8::append(character, *unit);
      utf8::join(whole, character);
      text.remove_prefix(hex_digits);
    } else {
      whole += taken_[restored_++];
      text.remove_prefix(run_stand_in.size() - mark.size());
    }
  }
  whole += text;
  return whole;
}

void JsonStandIns::restore(Json& document) {
  if (document.string() == run_stand_in || has_exponent(document.spelling())) {
    document.reset(document.kind(), taken_[restored_++]);
  } else if (document.string().find(mark) != nowhere) {
    document.reset(Json::Kind::string, restored(document.string()));
  }
  for (std::size_t index = 0; index < document.size(); ++index) {
    Json& child = document.edit(index);
    if (child.key().find(mark) != nowhere) child.rename(restored(child.key()));
    restore(child);
  }
}

}  // namespace runglass
