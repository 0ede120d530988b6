#include "trust/sentences.hpp"

#include <string>

#include "base/utf8.hpp"
#include "markdown/characters.hpp"
#include "markdown/reader.hpp"

namespace runglass::trust {
namespace {

using markdown::Offset;
using markdown::Reader;

// Abbreviations whose dot ends no sentence. Those of the second list count only before a number.
constexpr std::string_view before_names = " mr mrs ms dr prof st mt sr sra gen gov sen rep rev capt lt col vs cf viz ";
constexpr std::string_view before_numbers =
    " no nos nr fig figs eq vol p pp ch sec art approx ca est al jan feb mar apr jun jul aug sep sept oct nov dec ";
// After "U.S." or "p.m." only a word like these shows that a sentence has ended.
constexpr std::string_view sentence_openers = " the a an it he she they we i you this that these but then in if ";
constexpr Offset word_size_max = 12;
constexpr Offset citation_size_max = 24;

bool is_listed(std::string_view list, std::string_view word) {
  std::string key = " ";
  for (const char c : word) key += ascii::lower(c);
  return list.find(key + ' ') != std::string_view::npos;
}

bool is_among(char32_t c, std::u32string_view set) { return set.find(c) != std::u32string_view::npos; }

// These end a sentence with no space after them.
bool is_wide_stop(char32_t c) { return is_among(c, U"。！？｡"); }
bool is_stop(char32_t c) { return is_among(c, U".!?…؟۔।") || is_wide_stop(c); }

utf8::Decoded decode_at(Reader& reader, Offset index) {
  if (reader.at(index) == 0) return {0, 1, true};
  return utf8::decode(reader.text.substr(index));
}

// Gives the place after a marker such as [1], [^a] or [D1, D3], or `index` if none stands there.
Offset after_citation(Reader& reader, Offset index) {
  const Offset open = reader.at(index) == ' ' ? index + 1 : index;
  if (reader.at(open) != '[') return index;
  Offset close = open;
  while (close - open < citation_size_max && reader.at(close) != ']' && reader.at(close) != 0) ++close;
  const bool is_marker = reader.at(open + 1) == '^' || ascii::is_digit(reader.at(close - 1));
  return reader.at(close) == ']' && is_marker && reader.at(close + 1) != '(' ? close + 1 : index;
}

// Gives the place after the quotes, brackets, emphasis and citations that follow a stop. After a Chinese or Japanese
// stop a star may really open the next sentence, but it is markup either way.
Offset after_closers(Reader& reader, Offset index) {
  for (Offset before = 0; before != index;) {
    before = index;
    const utf8::Decoded next = decode_at(reader, index);
    const bool closes = is_stop(next.code_point) || is_among(next.code_point, U"\"')*_~”’»」』）】");
    index = closes ? index + next.size : after_citation(reader, index);
  }
  return index;
}

bool is_abbreviation(Reader& reader, Offset dot, Offset next_word) {
  Offset begin = dot;
  while (begin > 0 && dot - begin < word_size_max &&
         (ascii::is_alphanumeric(reader.text[begin - 1]) || reader.text[begin - 1] == '.')) {
    --begin;
  }
  const std::string_view word = reader.text.substr(begin, dot - begin);
  if (word.empty()) return false;
  if (is_listed(before_names, word) || is_listed(" e.g i.e ", word)) return true;
  if (is_listed(before_numbers, word)) return ascii::is_digit(reader.at(next_word)) || reader.at(next_word) == '(';
  const bool is_initial = word.size() == 1 ? ascii::is_upper(word[0]) : word[word.size() - 2] == '.';
  if (!is_initial || !ascii::is_letter(word.back())) return false;
  Offset end = next_word;
  while (end - next_word < word_size_max && ascii::is_letter(reader.at(end))) ++end;
  return reader.at(end) == '.' || !is_listed(sentence_openers, reader.text.substr(next_word, end - next_word));
}

// Gives the sentence's end if the stop at `index` ends it, and otherwise 0. The search can go on from `resume`.
Offset end_at_stop(Reader& reader, Offset index, Offset& resume) {
  const utf8::Decoded stop = decode_at(reader, index);
  resume = after_closers(reader, index + stop.size);
  const Offset next = reader.after_blanks(resume);
  if (reader.at(next) == '\n') return next + 1;
  if (is_wide_stop(stop.code_point)) return next;
  if (next == resume) return markdown::is_cjk(decode_at(reader, next).code_point) && stop.code_point != '.' ? next : 0;
  if (ascii::is_lower(reader.at(next))) return 0;
  return stop.code_point == '.' && resume == index + 1 && is_abbreviation(reader, index, next) ? 0 : next;
}

bool is_wrapped_prose(Reader& reader, Offset newline) {
  const char last = reader.text[newline - 1];
  return (ascii::is_letter(last) || last == ',') && ascii::is_lower(reader.at(reader.after_blanks(newline + 1)));
}

}  // namespace

Offset SentenceSplitter::next(std::string_view text, bool finished) {
  if (!finished && !backoff_.is_due(markdown::size_of(text))) return 0;
  Reader reader{text, 0, finished};
  Offset end = 0;
  while (end == 0 && position_ < text.size()) {
    const utf8::Decoded next = decode_at(reader, position_);
    const char32_t c = next.code_point;
    Offset resume = position_ + next.size;
    // Without a letter before it, a dot belongs to a list's number.
    if (has_content_ && !in_code_ && is_stop(c)) end = end_at_stop(reader, position_, resume);
    if (has_content_ && c == '\n' && !is_wrapped_prose(reader, position_)) end = resume;
    if (reader.starved) {
      backoff_.wait(markdown::size_of(text), markdown::size_of(text) - position_);
      return 0;
    }
    in_code_ = c != '\n' && in_code_ != (c == '`');
    has_content_ = has_content_ || (c < 0x80 ? ascii::is_letter(static_cast<char>(c)) : !markdown::is_punctuation(c));
    position_ = resume;
  }
  if (end == 0 && finished && begin_ < text.size()) end = markdown::size_of(text);
  if (end == 0) return 0;
  has_content_ = in_code_ = false;
  return begin_ = position_ = end;
}

std::vector<markdown::Span> split_sentences(std::string_view text) {
  std::vector<markdown::Span> sentences;
  SentenceSplitter splitter;
  for (Offset begin = 0, end = 0; (end = splitter.next(text, true)) != 0; begin = end)
    sentences.push_back({begin, end});
  return sentences;
}

}  // namespace runglass::trust
