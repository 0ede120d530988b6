#pragma once

#include <cstdint>
#include <vector>

#include "markdown/mark.hpp"

namespace runglass::markdown {

// Only delimiters with the same symbol pair up.
enum class Symbol : std::uint8_t { star, underscore, tilde, two_tildes, sub, sup, kbd, u, mark };

// A run of * or _, which has a mark for each character, or tildes or a tag, which have one.
struct Delimiter {
  Offset mark = 0;   // The first that is still unused.
  Offset count = 0;  // How many are.
  Symbol symbol = Symbol::star;
  std::uint8_t size_modulo_3 = 0;
  bool opens = false;
  bool closes = false;
  bool eager = false;  // Likely enough to find a closer that it takes effect before one comes.
};

// Decides from the characters round a run whether it may open or close.
void classify_run(Delimiter& run, char32_t before, char32_t after, bool cjk_friendly);

// Pairs the delimiters from `bottom` on, and leaves of them only the openers that found no closer.
void pair_delimiters(std::vector<Delimiter>& delimiters, std::size_t bottom, std::vector<Mark>& marks);

// Lets an opener take effect to the end of the text.
void open_early(Delimiter opener, std::vector<Mark>& marks);

}  // namespace runglass::markdown
