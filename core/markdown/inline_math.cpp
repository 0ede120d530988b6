#include <algorithm>

#include "markdown/characters.hpp"
#include "markdown/inline_scanner.hpp"
#include "markdown/tex.hpp"

namespace runglass::markdown {
namespace {

constexpr Offset pending_dollar_max = 160;
constexpr Offset held_dollar_max = 16;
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
  if (ascii::is_digit(inside.front()) || inside.front() == '(') return has_tex_syntax(inside) && !has_prose(inside);
  if (inside.front() == '{') return false;
  const bool is_one_letter = inside.size() == 1 || !ascii::is_alphanumeric(inside[1]);
  for (const char c : inside) {
    if (c == '\\' || c == '^' || (is_one_letter && ascii::is_one_of(c, "_=+("))) return true;
  }
  return false;
}

// The text between two price ratings, as in "$$ for lunch and $$$ for dinner" or "$$-$$$".
bool is_between_ratings(std::string_view inside) {
  if (inside == "-" || inside == " - " || inside == "–") return true;
  return !inside.empty() && ascii::is_one_of(inside.front(), " .*") && !has_tex_syntax(inside) &&
         inside.find('=') == std::string_view::npos && has_prose(inside);
}

// Whether it is a short start such as "x - y", which is better held back than shown with its sign.
bool is_likely_tex(std::string_view inside) {
  if (inside.empty()) return true;
  const bool starts_with_symbol =
      ascii::is_letter(inside[0]) && (inside.size() == 1 || !ascii::is_alphanumeric(inside[1]));
  return starts_with_symbol && inside.size() <= held_dollar_max && !has_prose(inside);
}

bool follows_number(std::string_view text, Offset at) {
  return at > 1 && text[at - 1] == ' ' && ascii::is_digit(text[at - 2]);
}

Span trimmed(Span span, std::string_view text) {
  while (!span.empty() && ascii::is_space(text[span.begin])) ++span.begin;
  while (!span.empty() && ascii::is_space(text[span.end - 1])) --span.end;
  return span;
}

}  // namespace

Offset InlineScanner::scan_dollars(Offset at) {
  const Offset end = reader_.after_run(at);
  if (end - at > 2) return end;
  if (reader_.starved) return end - at == 1 && ascii::is_digit(before(at)) ? end : hold(at);
  const Offset after_math = end - at == 1 ? scan_single_dollar(at) : scan_enclosed_math(at, '$');
  return after_math != 0 ? after_math : end;
}

// Gives 0 if there is no formula.
Offset InlineScanner::scan_single_dollar(Offset at) {
  // After a letter or a digit the sign is a currency's, as in M$, unless TeX goes on from there, as in CO$_2$.
  const char first = reader_.at(at + 1);
  const bool ends_amount =
      ascii::is_digit(before(at)) || (ascii::is_letter(before(at)) && ascii::is_digit(before(at - 1)));
  const bool is_currency = ends_amount || (ascii::is_upper(before(at)) && !ascii::is_lower(first));
  if (is_currency && !ascii::is_one_of(first, "^_\\(")) return 0;
  Offset closer = at + 1;
  for (char c = 0; (c = reader_.at(closer)) != 0 && c != '$' && c != '`';) {
    closer += c == '\\' && reader_.at(closer + 1) != 0 ? 2 : 1;
  }
  const Span inside{at + 1, closer};
  const std::string_view tex = trimmed(inside, reader_.text).of(reader_.text);
  if (reader_.at(closer) != '$') {
    if (!reader_.starved || !may_wait(at) || inside.size() > pending_dollar_max) return 0;
    note_pending(at);
    const bool follows_amount = ascii::is_space(first) && follows_number(reader_.text, at);
    if (follows_amount) return 0;
    const bool is_doubtful = tex.empty() || (ascii::is_space(first) && ascii::is_punctuation(tex[0]) && tex[0] != '\\');
    if (!is_doubtful && is_surely_tex(tex)) return add_math({at, closer}, inside, false);
    return is_likely_tex(tex) ? hold(at) : 0;
  }
  if (tex.empty()) return 0;
  const bool is_math = is_formula(inside);
  if (reader_.starved) {
    note_pending(at);
    // $30-$ may go on to a second price, and "$a $" to a second variable.
    const bool may_go_on = ascii::is_digit(tex[0]) || ascii::is_one_of(before(closer), " /:;,.-");
    if (may_go_on && !is_surely_tex(tex) && !has_tex_syntax(tex)) return is_likely_tex(tex) ? hold(at) : 0;
  }
  return is_math ? add_math({at, closer + 1}, inside, false) : 0;
}

// Whether what stands between two dollar signs is a formula. With no space inside either sign it is one unless
// something speaks against it. With a space, it has to look like one.
bool InlineScanner::is_formula(Span inside) {
  const std::string_view written = inside.of(reader_.text);
  const std::string_view tex = trimmed(inside, reader_.text).of(reader_.text);
  const bool starts_padded = ascii::is_space(written.front());
  const bool ends_padded = ascii::is_space(written.back());
  const char next = reader_.at(inside.end + 1);
  const bool starts_variable = ascii::is_letter(next) || ascii::is_one_of(next, "{(_");
  const bool joins_variables =
      starts_variable && ascii::is_one_of(written.back(), " \n/:;,.-([{\"=") && written.size() > 1;
  if (ascii::is_digit(next) || joins_variables || (ends_padded && ascii::is_one_of(next, "\\$"))) return false;
  if (has_tex_syntax(tex)) return starts_padded == ends_padded || tex.find('\n') == std::string_view::npos;

  const char32_t first = character_at(tex, 0);
  const bool starts_clause =
      tex.size() > 2 && (ascii::is_one_of(tex[0], ",;:)/?\"") || (is_cjk(first) && is_punctuation(first)) ||
                         (tex[0] == '.' && !ascii::is_digit(tex[1])));
  if (starts_clause) return false;
  if (!starts_padded && !ends_padded) {
    const bool may_be_price = ascii::is_digit(tex[0]) && tex.find('=') == std::string_view::npos;
    const bool may_be_shifted =
        ascii::is_alphanumeric(next) || next == '\\' || ascii::is_alphanumeric(before(inside.begin - 1));
    return !(may_be_price || may_be_shifted) || !has_prose(tex);
  }
  const Offset at = inside.begin - 1;
  const bool follows_amount = ascii::is_letter(before(at)) || follows_number(reader_.text, at);
  const bool leads_amount = next == ' ' && ascii::is_digit(reader_.at(inside.end + 2));
  const bool is_lopsided = starts_padded != ends_padded && tex.find_first_of("=+<>_(") == std::string_view::npos &&
                           (ascii::is_digit(tex[0]) || tex.size() > 3);
  const bool is_whole = !ascii::is_one_of(tex[0], "=+*&") && !ascii::is_one_of(tex.back(), ",;:.=+-*/(&<>");
  const bool is_amount =
      ascii::is_digit(tex[0]) ? follows_amount || leads_amount : follows_amount && ascii::is_digit(tex.back());
  return is_whole && !is_amount && !is_lopsided && !has_prose(tex) && written.find('\n') == std::string_view::npos &&
         tex.find("**") == std::string_view::npos;
}

// An environment such as \begin{align}, or \boxed{…}, with no signs round it. Gives 0 if there is no formula.
Offset InlineScanner::scan_bare_tex(Offset at) {
  const Offset name = reader_.after_word(at, "\\begin");
  const Offset body = name != 0 ? after_math_environment(reader_, name) : reader_.after_word(at, "\\boxed{");
  if (reader_.starved) return hold(at);
  const bool display = name != 0;
  const char kind = display ? 'e' : '}';
  if (body == 0 || missing_math_closers_.find(kind) != std::string::npos) return 0;
  std::size_t depth = 1;
  Offset end = body;
  for (char c = 0; depth > 0 && (c = reader_.at(end)) != 0; end += c == '\\' ? 2 : 1) {
    if (display ? reader_.after_word(end, "\\begin{") != 0 : c == '{') ++depth;
    if (display ? reader_.after_word(end, "\\end{") != 0 : c == '}') --depth;
  }
  end = std::min(end, size());
  const std::string_view content = Span{body, depth == 0 && display ? end - 2 : end}.of(reader_.text);
  if (depth == 0 && display) end = after_math_environment(reader_, end + 2);
  // A sentence may name an environment: "between \begin{align} and \end{align}".
  const bool is_named = display && (content.starts_with(' ') || content.starts_with(',')) && !has_tex_syntax(content) &&
                        content.find('&') == std::string_view::npos && has_prose(content);
  if (depth == 0 && end != 0 && !is_named) return add_math({at, end}, {at, end}, display);
  if (reader_.starved && may_wait(at, depth)) {
    note_pending(at);
    if (is_named) return 0;
    add_math({at, size()}, {at, size()}, display);
    marks_.back().pending = true;
    return size();
  }
  // Only a search that went far is not to be repeated.
  if (depth > 0 || content.size() > pending_dollar_max) missing_math_closers_ += kind;
  return 0;
}

// $$, \( or \[, whose closer ends with `closer`. Gives 0 if there is no formula.
Offset InlineScanner::scan_enclosed_math(Offset at, char closer) {
  if (missing_math_closers_.find(closer) != std::string::npos) return 0;
  // Signs that rate a price are followed by the sentence's punctuation: "($$)", "$$, and".
  if (closer == '$' && ascii::is_one_of(reader_.at(at + 2), "),;/")) return 0;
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
    if (closer == '$' && is_between_ratings(inside.of(reader_.text))) return 0;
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
  math.inside = trimmed(inside, reader_.text);
  return at.end;
}

}  // namespace runglass::markdown
