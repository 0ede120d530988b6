#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {
namespace {

constexpr Offset pending_dollar_max = 160;
constexpr Offset undecided_size = 3;

// \[1\] and \[optional\] are brackets that their writer escaped.
bool is_bracketed_prose(std::string_view inside) {
  if (inside.empty() || inside.front() == ' ' || (inside.size() == 1 && ascii::is_letter(inside.front()))) return false;
  for (const char c : inside) {
    if (!ascii::is_alphanumeric(c) && c != ' ' && c != ',') return false;
  }
  return true;
}

// Whether the text after a dollar sign is clearly TeX, and not a price or a shell variable, though it is not closed
// yet.
bool is_surely_tex(std::string_view inside) {
  if (ascii::is_digit(inside.front()) || ascii::is_one_of(inside.front(), "{(")) return false;
  const bool is_one_letter = inside.size() == 1 || !ascii::is_alphanumeric(inside[1]);
  for (const char c : inside) {
    if (c == '\\' || c == '^' || (is_one_letter && ascii::is_one_of(c, "_=+("))) return true;
  }
  return false;
}

}  // namespace

Offset InlineScanner::scan_dollars(Offset at) {
  const Offset end = reader_.after_run(at);
  if (end - at > 2) return end;
  if (reader_.starved) return end - at == 1 && ascii::is_digit(before(at)) ? end : hold(at);
  const Offset after_math = end - at == 1 ? scan_single_dollar(at) : scan_enclosed_math(at, '$');
  return after_math != 0 ? after_math : end;
}

// Pandoc's rule: no space inside either sign, and no digit after the second. Gives 0 if there is no formula.
Offset InlineScanner::scan_single_dollar(Offset at) {
  if (ascii::is_control_or_space(reader_.at(at + 1)) || ascii::is_digit(before(at))) return 0;
  Offset closer = at + 1;
  for (char c = 0; (c = reader_.at(closer)) != 0 && c != '$' && c != '`';) {
    closer += c == '\\' && reader_.at(closer + 1) != 0 ? 2 : 1;
  }
  const Span inside{at + 1, closer};
  if (reader_.at(closer) != '$') {
    if (!reader_.starved || !may_wait(at) || inside.size() > pending_dollar_max) return 0;
    note_pending(at);
    return is_surely_tex(inside.of(reader_.text)) ? add_math({at, closer}, inside, false) : 0;
  }
  const char next = reader_.at(closer + 1);
  const bool joins_variables = ascii::is_one_of(before(closer), "/:;,.-") && (ascii::is_letter(next) || next == '{');
  if (ascii::is_space(before(closer)) || ascii::is_digit(next) || joins_variables) return 0;
  if (reader_.starved) {
    note_pending(at);
    // $30-$ may go on to a second price.
    if (ascii::is_digit(reader_.text[inside.begin]) || ascii::is_one_of(before(closer), "/:;,.-")) return 0;
  }
  return add_math({at, closer + 1}, inside, false);
}

// $$, \( or \[, whose closer ends with `closer`. Gives 0 if there is no formula.
Offset InlineScanner::scan_enclosed_math(Offset at, char closer) {
  if (missing_math_closers_.find(closer) != std::string::npos) return 0;
  const char lead = closer == '$' ? '$' : '\\';
  const bool display = closer != ')';
  Span inside{at + 2, at + 2};
  std::size_t other_openers = 0;
  for (char c = 0; (c = reader_.at(inside.end)) != 0; inside.end += c == '\\' ? 2 : 1) {
    if (c != lead && c != '\\') continue;
    const char next = reader_.at(inside.end + 1);
    if (next == 0) break;
    if (c == lead && next == reader_.text[at + 1]) ++other_openers;
    if (c != lead || next != closer) continue;
    if (closer == ']' && is_bracketed_prose(inside.of(reader_.text))) return 0;
    return add_math({at, inside.end + 2}, inside, display);
  }
  if (!may_wait(at, other_openers)) {
    missing_math_closers_ += closer;
    return 0;
  }
  note_pending(at);
  if (inside.size() <= undecided_size) return hold(at);
  // Inside a line the opener may be prose, as in "\[see below" or "$$ for lunch".
  const Span words{closer == '$' && reader_.text[inside.begin] == ' ' ? inside.begin + 1 : inside.begin, inside.end};
  const bool may_be_prose = before(at) != '\n' && (closer == ']' || words.begin > inside.begin);
  if (may_be_prose && is_bracketed_prose(words.of(reader_.text))) return 0;
  return add_math({at, size()}, inside, display);
}

Offset InlineScanner::add_math(Span at, Span inside, bool display) {
  Mark& math = add(at, display ? Mark::Role::display_math : Mark::Role::math);
  math.pending = at.end - inside.end < inside.begin - at.begin;
  while (!inside.empty() && ascii::is_space(reader_.text[inside.begin])) ++inside.begin;
  while (!inside.empty() && ascii::is_space(before(inside.end))) --inside.end;
  math.inside = inside;
  return at.end;
}

}  // namespace runglass::markdown
