#include "trust/edit_ratio.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "trust/words.hpp"

namespace runglass::trust {
namespace {

using Vocabulary = std::unordered_map<std::string_view, std::uint32_t>;
using Words = std::span<const std::uint32_t>;
using Bits = std::uint64_t;

constexpr std::size_t band_height = 64;

std::vector<std::uint32_t> numbered_words(std::string_view text, Vocabulary& vocabulary) {
  std::vector<std::uint32_t> numbers;
  for (const markdown::Span word : split_words(text, Punctuation::kept)) {
    numbers.push_back(vocabulary.try_emplace(word.of(text), vocabulary.size()).first->second);
  }
  return numbers;
}

// Myers's bit-vector method. Neighbours in the table of distances differ by one at most, so a column's differences
// over a band of 64 rows fit in two machine words. Only the differences along a band's last row go on to the next.
std::size_t edit_distance(Words rows, Words columns, std::size_t vocabulary_size) {
  std::vector<Bits> rows_with(vocabulary_size);
  std::vector<int> steps(columns.size(), 1);
  for (std::size_t top = 0; top < rows.size(); top += band_height) {
    const Words band = rows.subspan(top, std::min(band_height, rows.size() - top));
    for (std::size_t row = 0; row < band.size(); ++row) rows_with[band[row]] |= Bits{1} << row;
    const std::size_t last_row = band.size() - 1;
    Bits down_more = ~Bits{0};
    Bits down_less = 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Bits enters_more = steps[column] > 0 ? 1 : 0;
      const Bits enters_less = steps[column] < 0 ? 1 : 0;
      const Bits seeds = rows_with[columns[column]] | enters_less;
      const Bits diagonal_same = (((seeds & down_more) + down_more) ^ down_more) | seeds | down_less;
      const Bits across_more = down_less | ~(diagonal_same | down_more);
      const Bits across_less = down_more & diagonal_same;
      steps[column] = static_cast<int>(across_more >> last_row & 1U) - static_cast<int>(across_less >> last_row & 1U);
      const Bits above_more = across_more << 1U | enters_more;
      down_more = across_less << 1U | enters_less | ~(diagonal_same | above_more);
      down_less = above_more & diagonal_same;
    }
    for (const std::uint32_t word : band) rows_with[word] = 0;
  }
  std::size_t distance = rows.size();
  for (const int step : steps) distance += step;
  return distance;
}

}  // namespace

std::optional<double> edit_ratio(std::string_view original, std::string_view edited) {
  Vocabulary vocabulary;
  const std::vector<std::uint32_t> before = numbered_words(original, vocabulary);
  const std::vector<std::uint32_t> after = numbered_words(edited, vocabulary);
  if (before.empty()) return after.empty() ? 0 : 1;

  const auto [rows_begin, columns_begin] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  const auto [rows_end, columns_end] = std::mismatch(before.rbegin(), std::reverse_iterator(rows_begin), after.rbegin(),
                                                     std::reverse_iterator(columns_begin));
  const Words rows(rows_begin, rows_end.base());
  const Words columns(columns_begin, columns_end.base());
  if (std::max(rows.size(), columns.size()) > changed_words_max) return std::nullopt;
  return static_cast<double>(edit_distance(rows, columns, vocabulary.size())) / static_cast<double>(before.size());
}

}  // namespace runglass::trust
