#include "markdown/direction.hpp"

#include <utility>

#include "base/utf8.hpp"
#include "markdown/characters.hpp"

namespace runglass::markdown {

Direction SentenceDirection::read(std::string_view piece) {
  while (!piece.empty()) {
    const auto [c, size, valid] = utf8::decode(piece);
    const Direction direction = is_control_mark(c) ? Direction::unknown : direction_of(Span{0, size}.of(piece));
    piece.remove_prefix(size);
    const char32_t last = std::exchange(last_, c);
    if (c == last && (c == '`' || c == '$')) continue;
    if (closer_ == 0) {
      if (direction != Direction::unknown) return direction;
      if (c == '`' || c == '$') closer_ = c;
      if (c == control_opener) closer_ = control_closer;
      is_escaped_ = last == '\\' && (c == '(' || c == '[');
      if (is_escaped_ || (last == ']' && c == '(')) closer_ = c == '(' ? ')' : ']';
    } else if (closer_ == '$' && (direction == Direction::right_to_left || (last == '$' && c >= '0' && c <= '9'))) {
      // That sign was a price's.
      closer_ = 0;
      if (direction != Direction::unknown) return direction;
    } else if (c == closer_ && (last == '\\' || !is_escaped_)) {
      closer_ = 0;
    }
  }
  return Direction::unknown;
}

}  // namespace runglass::markdown
