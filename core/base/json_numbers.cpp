#include "base/json_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace runglass {
namespace {

constexpr std::size_t digits_kept = std::numeric_limits<double>::digits10;
constexpr double safe_integer_max = 9007199254740991;

// The digits from the first to the last that is not zero.
std::size_t significant_digits(std::string_view number) {
  number = number.substr(0, number.find_first_of("eE"));
  const std::size_t first = number.find_first_of("123456789");
  if (first == std::string_view::npos) return 0;
  number = number.substr(first, number.find_last_of("123456789") + 1 - first);
  return number.size() - std::ranges::count(number, '.');
}

bool is_long(const Json& number) {
  const std::size_t digits = significant_digits(number.text());
  return digits > digits_kept || (digits > 0 && !std::isnormal(number.number()));
}

bool is_unsafe(const Json& number) {
  const bool is_whole = number.text().find_first_of(".eE") == std::string::npos;
  const double size = std::abs(number.number());
  return is_long(number) && (!std::isnormal(size) || (is_whole && size > safe_integer_max));
}

bool has_number(const Json& value, bool (*fits)(const Json&)) {
  if (value.is_number()) return fits(value);
  return std::ranges::any_of(value, [fits](const Json& child) { return has_number(child, fits); });
}

}  // namespace

bool has_long_number(const Json& value) { return has_number(value, is_long); }
bool has_unsafe_number(const Json& value) { return has_number(value, is_unsafe); }

}  // namespace runglass
