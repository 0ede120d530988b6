// Reads the files in this folder. README.md describes their format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace runglass::test {

struct Line {
  int number = 0;
  std::string text;
};

// One run of a case: one row of its table, on one protocol.
struct Case {
  std::string name;
  std::string protocol;
  int line = 0;
  std::vector<Line> steps;
  std::string fault;  // Why the case cannot be run, if so.
};

// They come without their steps, since ctest starts the program, and so lists every case, once for each test.
std::vector<Case> list_cases(const std::string& path);
Case read_case(const std::string& path, std::string_view name);

// Splits a step at each `;`, and gives an array of the words and JSON values of each piece.
// It is absent if a value is not valid.
Json read_clauses(std::string_view text);

// Takes the first word off the text.
std::string_view take_word(std::string_view& text);

}  // namespace runglass::test
