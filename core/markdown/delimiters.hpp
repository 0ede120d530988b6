#pragma once

#include <cstdint>
#include <vector>

#include "markdown/mark.hpp"

namespace runglass::markdown {

// Only delimiters with the same symbol pair up.
enum class Symbol : std::uint8_t { star, underscore, tilde, two_tildes, sub, sup, kbd, u, mark };

// Something that may open or close emphasis or the like. A run of * or _ has a Mark for each of its characters, as
// they can pair up one by one. Tildes and tags have a single Mark.
struct Delimiter {
  Offset mark = 0;   // The index of its first Mark that has no partner yet.
  Offset count = 0;  // How many of its Marks have no partner yet.
  Symbol symbol = Symbol::star;
  std::uint8_t size_modulo_3 = 0;
  bool opens = false;
  bool closes = false;
  bool eager = false;  // It will probably be closed, so it takes effect before its closer arrives.
  bool infix = false;  // It stands between two operands.
};

// Decides from the characters round a run whether it may open or close.
void classify_run(Delimiter& run, char32_t before, char32_t after, bool cjk_friendly);

// Pairs up the delimiters from index `bottom` on. Afterwards only the openers that found no closer are left there.
void pair_delimiters(std::vector<Delimiter>& delimiters, std::size_t bottom, std::vector<Mark>& marks);

// Lets an opener take effect to the end of the text.
void open_early(Delimiter opener, std::vector<Mark>& marks);

}  // namespace runglass::markdown
