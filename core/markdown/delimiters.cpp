#include "markdown/delimiters.hpp"

#include <algorithm>

#include "markdown/characters.hpp"

namespace runglass::markdown {
namespace {

Kind kind_of(Symbol symbol, Offset size) {
  switch (symbol) {
    case Symbol::star:
    case Symbol::underscore: return size == 2 ? Kind::strong : Kind::emphasis;
    case Symbol::tilde:
    case Symbol::two_tildes: return Kind::strike;
    case Symbol::sub: return Kind::subscript;
    case Symbol::sup: return Kind::superscript;
    case Symbol::kbd: return Kind::keyboard;
    case Symbol::u: return Kind::underline;
    case Symbol::mark: return Kind::highlight;
  }
  return Kind::text;
}

void use(Mark* first, Offset size, Symbol symbol, Mark::Role role) {
  first->at.end = first[size - 1].at.end;
  first->role = role;
  first->kind = kind_of(symbol, size);
}

void use_opener(Delimiter& opener, Offset size, std::vector<Mark>& marks) {
  opener.count -= size;
  use(&marks[opener.mark + opener.count], size, opener.symbol, Mark::Role::open);
}

bool may_pair(const Delimiter& opener, const Delimiter& closer) {
  if (opener.symbol != closer.symbol) return false;
  const bool is_ambiguous = opener.closes || closer.opens;
  return !is_ambiguous || opener.size_modulo_3 + closer.size_modulo_3 != 3;
}

}  // namespace

void classify_run(Delimiter& run, char32_t before, char32_t after, bool cjk_friendly) {
  const bool space_before = is_whitespace(before);
  const bool space_after = is_whitespace(after);
  const bool punctuation_before = is_punctuation(before);
  const bool punctuation_after = is_punctuation(after);
  // These scripts put no space between a word and punctuation, which CommonMark's rule relies on.
  const bool by_cjk = cjk_friendly && (is_cjk(before) || is_cjk(after));
  const bool left = !space_after && (!punctuation_after || space_before || punctuation_before || by_cjk);
  const bool right = !space_before && (!punctuation_before || space_after || punctuation_after || by_cjk);
  const bool within_words = run.symbol != Symbol::underscore;
  run.opens = left && (within_words || !right || punctuation_before);
  run.closes = right && (within_words || !left || punctuation_after);
}

void pair_delimiters(std::vector<Delimiter>& delimiters, std::size_t bottom, std::vector<Mark>& marks) {
  // For each class of closer, the mark before which a search has already failed.
  Offset searched[static_cast<int>(Symbol::mark) + 1][2][3] = {};
  std::size_t top = bottom;
  for (std::size_t index = bottom; index < delimiters.size(); ++index) {
    Delimiter closer = delimiters[index];
    Offset& floor = searched[static_cast<int>(closer.symbol)][closer.opens ? 1 : 0][closer.size_modulo_3];
    for (std::size_t above = top; closer.closes && closer.count > 0;) {
      if (above == bottom || delimiters[above - 1].mark < floor) {
        floor = closer.mark;
        break;
      }
      Delimiter& opener = delimiters[--above];
      if (!may_pair(opener, closer)) continue;
      const Offset size = std::min<Offset>(2, std::min(opener.count, closer.count));
      use_opener(opener, size, marks);
      use(&marks[closer.mark], size, closer.symbol, Mark::Role::close);
      closer.mark += size;
      closer.count -= size;
      top = above += opener.count > 0 ? 1 : 0;
    }
    if (closer.opens && closer.count > 0) delimiters[top++] = closer;
  }
  delimiters.erase(delimiters.begin() + static_cast<std::ptrdiff_t>(top), delimiters.end());
}

void open_early(Delimiter opener, std::vector<Mark>& marks) {
  while (opener.count > 0) use_opener(opener, std::min<Offset>(2, opener.count), marks);
}

}  // namespace runglass::markdown
