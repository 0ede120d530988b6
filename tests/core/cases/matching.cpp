#include "cases/matching.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/json_parse.hpp"

namespace runglass::test {
namespace {

constexpr std::string_view wildcard = "...";

// A negative number counts from the end.
std::size_t position(std::string_view number, std::size_t size, std::size_t otherwise) {
  if (number.empty()) return otherwise;
  const double index = parse_json(number).number(static_cast<double>(size));
  return static_cast<std::size_t>(std::max(index < 0 ? index + static_cast<double>(size) : index, 0.0));
}

bool text_fits(std::string_view text, std::string_view pattern) {
  const std::size_t gap = pattern.find(wildcard);
  if (gap == std::string_view::npos) return text == pattern;
  // In "Done....", the first full stop is text.
  const std::size_t after = std::min(pattern.find_first_not_of('.', gap), pattern.size());
  const std::size_t head = after - wildcard.size();
  if (!text.starts_with(pattern.substr(0, head))) return false;
  for (std::size_t start = head; start <= text.size(); ++start) {
    if (text_fits(text.substr(start), pattern.substr(after))) return true;
  }
  return false;
}

bool value_fits(const Json& actual, const Json& expected) {
  if (!expected.has_value()) return !actual.has_value();
  if (actual.kind() != expected.kind()) return false;
  if (expected.is_string()) return text_fits(actual.string(), expected.string());
  if (expected.is_array()) return std::ranges::equal(actual, expected, value_fits);
  if (!expected.is_object()) return actual == expected;
  return std::ranges::all_of(expected,
                             [&](const Json& member) { return value_fits(actual.member(member.key()), member); });
}

bool fits_in_any_order(const Json& actual, const Json& expected) {
  std::vector<Json> left(actual.begin(), actual.end());
  for (const Json& wanted : expected) {
    const auto found = std::ranges::find_if(left, [&](const Json& each) { return value_fits(each, wanted); });
    if (found == left.end()) return false;
    left.erase(found);
  }
  return actual.is_array() && left.empty();
}

bool has_element(const Json& actual, const Json& expected) {
  return std::ranges::any_of(actual, [&](const Json& each) { return value_fits(each, expected); });
}

bool mentions(const Json& actual, const Json& expected) {
  return text_fits(actual.text(), std::string(wildcard).append(expected.text()).append(wildcard));
}

}  // namespace

Json value_at(const Json& value, std::string_view path) {
  if (path.empty()) return value;
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (step == "length" && value.is_string()) return Json::of_number(static_cast<double>(value.string().size()));
  if (!value.is_array()) return value_at(value.member(step), rest);
  if (step == "length") return Json::of_number(static_cast<double>(value.size()));
  Json list = Json::array();
  if (step == "*") {
    for (const Json& each : value) {
      const Json found = value_at(each, rest);
      list.push(found.present() ? found : Json(Json::Kind::null));
    }
    return list;
  }
  const std::size_t colon = step.find(':');
  if (colon == std::string_view::npos) return value_at(value.at(position(step, value.size(), 0)), rest);
  const std::size_t end = std::min(position(step.substr(colon + 1), value.size(), value.size()), value.size());
  for (std::size_t index = position(step.substr(0, colon), value.size(), 0); index < end; ++index)
    list.push(value.at(index));
  return value_at(list, rest);
}

testing::AssertionResult compare(const Json& actual, std::string_view comparison, const Json& expected) {
  bool holds = false;
  if (comparison == "fits") holds = value_fits(actual, expected);
  if (comparison == "is") holds = actual == expected;
  if (comparison == "reads") holds = actual.text() == expected.text();
  if (comparison == "unordered") holds = fits_in_any_order(actual, expected);
  if (comparison == "has") holds = has_element(actual, expected);
  if (comparison == "lacks") holds = actual.is_array() && !has_element(actual, expected);
  if (comparison == "mentions") holds = mentions(actual, expected);
  if (comparison == "omits") holds = actual.present() && !mentions(actual, expected);
  if (comparison == "below") holds = actual.is_number() && actual.number() < expected.number();
  if (comparison == "above") holds = actual.is_number() && actual.number() > expected.number();
  if (holds) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\n  found: " << actual.dump().substr(0, 4000) << "\n  " << comparison << ": "
                                     << expected.dump().substr(0, 4000);
}

bool is_start_of(const Json& part, const Json& whole) {
  if (!part.present()) return true;
  if (part.kind() != whole.kind()) return false;
  if (part.is_string()) return whole.string().starts_with(part.string());
  if (!part.is_array() && !part.is_object()) return part == whole;
  for (std::size_t index = 0; index < part.size(); ++index) {
    const Json& child = part.at(index);
    if (!is_start_of(child, part.is_array() ? whole.at(index) : whole.member(child.key()))) return false;
  }
  return true;
}

}  // namespace runglass::test
