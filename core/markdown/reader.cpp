#include "markdown/reader.hpp"

namespace runglass::markdown {

Offset Reader::after_word(Offset index, const char* word) {
  for (; *word != 0; ++word) {
    if (ascii::lower(at(index++)) != *word) return 0;
  }
  return index;
}

Offset Reader::after_any(Offset index, const char* characters) {
  while (ascii::is_one_of(at(index), characters)) ++index;
  return index;
}

Offset Reader::after_run(Offset index) {
  const char repeated = at(index);
  while (repeated != 0 && at(index) == repeated) ++index;
  return index;
}

}  // namespace runglass::markdown
