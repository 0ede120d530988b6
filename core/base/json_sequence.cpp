#include "base/json_sequence.hpp"

#include "base/byte_search.hpp"
#include "base/json_lexer.hpp"

namespace runglass {

JsonParse JsonSequence::read(std::string_view text, std::size_t depth_max) {
  const bool is_short = text.size() <= compared_size_max;
  const bool is_plain =
      is_short && (read_changes(text) || read_strict_json(text, document_, depth_max, &leaves_) == JsonParse::ok);
  if (!is_plain) {
    leaves_.count = 0;
    return parse_json(text, document_, depth_max);
  }
  last_.clear();
  last_ += text;
  return JsonParse::ok;
}

// False if anything else differs too. The document must then be read anew.
bool JsonSequence::read_changes(std::string_view text) {
  if (leaves_.count == 0) return false;
  char buffer[compared_size_max + JsonLexer::spare_room];
  const std::string_view last = last_;
  std::size_t difference = find_difference(last, 0, text, 0);  // The next one's place in `last`.
  std::size_t shift = 0;                                       // From a place in `last` to its place in `text`.
  for (std::size_t index = 0; index < leaves_.count; ++index) {
    JsonLeaves::Leaf& leaf = leaves_.all[index];
    if (difference < leaf.start) return false;
    leaf.start += shift;
    if (difference <= leaf.end) {
      JsonLexer lexer(text, buffer, leaf.start);
      if (!read_leaf(lexer, lexer.next(), *leaf.value)) return false;
      shift = lexer.place() - leaf.end;
      difference = find_difference(last, leaf.end, text, lexer.place());
    }
    leaf.end += shift;
  }
  return difference == last.size() && text.size() == last.size() + shift;
}

}  // namespace runglass
