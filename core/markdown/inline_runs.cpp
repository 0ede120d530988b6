// Where the chat dialect reads a run of * or _ otherwise than CommonMark does.
#include "markdown/characters.hpp"
#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {
namespace {

// How far back a run looks for its context. The bound keeps the time linear.
constexpr Offset context_max = 48;

constexpr std::string_view special_names =
    " all bool call class contains del dict dirname doc enter eq exit file filename func future getattr getitem hash"
    " init iter len line lt main mocks name new next proto pycache repr setattr setitem slots str tests version ";

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_among(char32_t c, const char* set) { return c < 0x80 && ascii::is_one_of(static_cast<char>(c), set); }
bool is_word(char32_t c) { return !is_whitespace(c) && !is_punctuation(c); }

// Latin, Greek and Cyrillic, with raised and lowered digits. In other scripts emphasis often starts inside a word.
bool is_operand(char32_t c) { return (c < 0x530 || (c >= 0x2070 && c < 0x20A0)) && is_word(c); }

// Whether only words and asterisks lie between an equals sign and `at`, as in "体积=长*宽*高".
bool follows_equals(std::string_view text, Offset at) {
  for (Offset index = at; index > 0 && at - index < context_max; --index) {
    const char32_t c = character_before(text, index);
    if (c == '=') return true;
    if (c != '*' && c != ' ' && !is_word(c)) break;
  }
  return false;
}

}  // namespace

// Gives the end of a name such as __init__ whose underscores end at `inside`, or 0.
Offset InlineScanner::special_name_end(Offset at, Offset inside) {
  if (inside - at != 2) return 0;
  scratch_ = ' ';
  Offset end = inside;
  for (; end - inside < context_max && ascii::is_letter(reader_.at(end)); ++end)
    scratch_ += ascii::lower(reader_.text[end]);
  scratch_ += ' ';
  const bool is_capitalized =
      end > inside + 1 && ascii::is_upper(reader_.text[inside]) && ascii::is_lower(reader_.text[inside + 1]);
  if (is_capitalized) reader_.starved = false;
  const Offset name_end = is_capitalized ? 0 : reader_.after_word(end, "__");
  if (name_end == 0) return 0;
  const bool is_known = special_names.find(scratch_) != std::string_view::npos;
  return is_known || before(at) == '.' || reader_.at(name_end) == '(' ? name_end : 0;
}

// An asterisk between operands is an operator, and one beside a slash or a bracket is a wildcard.
void InlineScanner::spare_operator(Delimiter& run, Span at) {
  const char32_t left = character_before(reader_.text, at.begin);
  const char32_t right = character_at(reader_.text, at.end);
  const bool is_single = at.size() == 1;
  const Delimiter* last = delimiters_.empty() ? nullptr : &delimiters_.back();
  const bool is_open = last != nullptr && last->opens && last->symbol == Symbol::star;
  if (is_single) {
    // CommonMark keeps such a run from splitting bold only for as long as it may also open.
    const bool may_split_bold = run.opens && is_open && last->count == 2;
    const bool is_wildcard = is_among(right, "),;]") || (is_among(left, "/.") && is_among(right, "/.*")) ||
                             (left == right && is_among(left, "'\"|")) ||
                             (right == '/' && ascii::is_control_or_space(reader_.at(at.end + 1)));
    // Chinese and Japanese put no space after a starred name such as d*.
    const bool ends_phrase = std::u32string_view(U"，。、；）").find(right) != std::u32string_view::npos;
    if (is_wildcard || ends_phrase || is_digit(left)) run.opens = false;
    if (is_cjk(left) && is_word(left) && is_word(right)) {
      if (is_digit(right)) run.opens = run.closes = false;
      if (is_hangul(left) || follows_equals(reader_.text, at.begin)) run.opens = false;
    }
    if (may_split_bold && !run.opens) run.closes = false;
  }
  run.infix = (is_operand(left) || is_among(left, ")]}%") || left == U'°') &&
              (is_operand(right) || is_among(right, "(\\") || right == U'√' ||
               (is_among(right, "[{-$") && is_among(left, ")]}%") && run.opens));
  if (!run.infix) return;

  // It may still end emphasis that began in the same word, as in *n*th and **Cl**imate.
  Offset word = at.begin;
  while (word > 0 && at.begin - word < context_max && is_operand(character_before(reader_.text, word))) --word;
  const bool ends_word =
      is_open && marks_[last->mark].at.begin + last->count == word && (last->count == at.size() || last->count == 3);
  bool closes = ends_word && !(is_digit(left) && is_digit(right));
  if (!is_single) {
    const bool is_second_power = is_open && last->infix && at.begin - word <= 2;  // a**n + b**n
    closes = closes || !(is_digit(right) || is_second_power);
  } else if (is_open && last->count != 2 && is_among(right, "([")) {
    // A journal's volume is followed by its issue: *Nature, 542*(7639).
    closes = closes || !is_digit(left) || reader_.at(reader_.after_any(at.end + 1, "0123456789")) == ')';
  }
  run.closes = run.closes && closes;
  run.opens = run.opens && !is_single && is_word(left) && is_word(right) && !is_digit(left) && !is_digit(right);
}

// Models put a stray space inside bold labels: "** Serves:** 4" and "**Title: ** Dune".
void InlineScanner::forgive_padding(Delimiter& run, Span at) {
  if (at.size() != 2 || run.opens || run.closes) return;
  if (before(at.begin) == '\n') {
    run.opens = reader_.at(at.end) == ' ' && is_word(character_at(reader_.text, reader_.after_blanks(at.end)));
  } else if (!delimiters_.empty() && delimiters_.back().opens) {
    run.closes = ascii::is_one_of(before(at.begin - 1), ":.!?") || ascii::is_one_of(reader_.at(at.end), "\n") ||
                 at.end == size();
  }
}

}  // namespace runglass::markdown
