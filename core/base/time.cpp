#include "base/time.hpp"

#include <chrono>

namespace runglass {
namespace {

constexpr Duration minute = 60000;
constexpr Duration day = 24 * 60 * minute;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

int two_digits(std::string_view text, std::size_t at) {
  if (at + 2 > text.size() || !is_digit(text[at]) || !is_digit(text[at + 1])) return 0;
  return (text[at] - '0') * 10 + (text[at + 1] - '0');
}

}  // namespace

Instant parse_instant(std::string_view text) {
  if (text.size() < 16 || text[4] != '-' || text[13] != ':') return never;
  const auto date =
      std::chrono::year(two_digits(text, 0) * 100 + two_digits(text, 2)) / two_digits(text, 5) / two_digits(text, 8);
  if (!date.ok()) return never;
  const Duration time = (two_digits(text, 11) * 60 + two_digits(text, 14)) * minute;
  Instant instant = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * day + time;
  text.remove_prefix(16);
  if (text.starts_with(':')) {
    instant += two_digits(text, 1) * 1000;
    text.remove_prefix(std::min<std::size_t>(3, text.size()));
  }
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    for (double unit = 100; !text.empty() && is_digit(text[0]); unit /= 10) {
      instant += (text[0] - '0') * unit;
      text.remove_prefix(1);
    }
  }
  const Duration offset = (two_digits(text, 1) * 60 + two_digits(text, text.size() == 6 ? 4 : 3)) * minute;
  return text.starts_with('-') ? instant + offset : instant - offset;
}

std::string format_instant(Instant instant) {
  const auto days = static_cast<int>(instant / day);
  const auto time = static_cast<int>(instant - days * day);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  const int fields[] = {static_cast<int>(date.year()),
                        static_cast<int>(static_cast<unsigned>(date.month())),
                        static_cast<int>(static_cast<unsigned>(date.day())),
                        time / 3600000,
                        time / 60000 % 60,
                        time / 1000 % 60,
                        time % 1000};
  std::string text = "0000-00-00T00:00:00.000Z";
  std::size_t end = 0;
  for (int field : fields) {
    end = text.find_first_not_of('0', end + 1);
    for (std::size_t place = end; field > 0 && place > 0; field /= 10)
      text[--place] = static_cast<char>('0' + field % 10);
  }
  return text;
}

}  // namespace runglass
