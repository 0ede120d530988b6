#include "markdown/inline_scanner.hpp"

#include <algorithm>

#include "markdown/characters.hpp"

namespace runglass::markdown {
namespace {

using Role = Mark::Role;

// How far from the end of the text an opener may be and still wait for its closer. That much is read again for each
// frame. Many unmatched openers are probably not markup, so among them the reach is shorter.
constexpr Offset reach = 4096;
constexpr Offset crowded_reach = 96;
constexpr std::size_t crowd = 4;

constexpr const char* paired_tags[] = {"sub>", "sup>", "kbd>", "u>", "mark>"};

constexpr ascii::Set mark_starts("\\&\n`*_~<[]$:.@\xEE");

// Whether the asterisks are probably plain text, as in 640*480, x**2 and *.txt.
bool is_likely_literal(char before, char after, Offset size) {
  if (ascii::is_alphanumeric(before)) return size == 1 || ascii::is_digit(before) || ascii::is_digit(after);
  return size > 3 || ascii::is_one_of(after, "./,;)");
}

}  // namespace

void InlineScanner::scan(std::string_view text, Offset from, bool finished) {
  reader_ = {text, from, finished};
  from_ = from;
  end_ = first_pending_ = size();
  missed_definition_ = saw_all_backticks_ = false;
  last_link_ = 0;
  marks_.clear();
  delimiters_.clear();
  brackets_.clear();
  last_backticks_.clear();
  missing_math_closers_.clear();

  for (Offset at = from; marks_.size() < nodes_max;) {
    at = mark_starts.find_in(text, at);
    if (at >= end_) break;
    reader_.starved = false;
    at = scan_at(at);
  }
  // After a space or a bracket, "!" is unlikely to end a sentence, and may be the start of an image.
  if (!finished && text.ends_with('!') && ascii::is_one_of(before(size() - 1), " \n[")) hold(size() - 1);
  if (!finished) show_unclosed_bracket();
  resolve_openers(0);
}

Offset InlineScanner::scan_at(Offset at) {
  const bool has_gfm = document_.options.has_gfm();
  switch (reader_.text[at]) {
    case '\\': return scan_backslash(at);
    case '&': return scan_entity(at);
    case '\n': return scan_newline(at);
    case '`': return scan_code(at);
    case '<': return scan_tag(at);
    case '[': {
      const bool is_image = at > from_ && before(at) == '!' && (marks_.empty() || marks_.back().at.end < at);
      return open_bracket(at, is_image);
    }
    case ']': return close_bracket(at);
    case '$': return is_chat() ? scan_dollars(at) : at + 1;
    case '\xEE': return is_chat() ? scan_control_mark(at) : at + 1;
    case '@': return has_gfm ? scan_bare_email(at) : at + 1;
    case ':':
    case '.': return has_gfm ? scan_bare_url(at) : at + 1;
    case '~': return has_gfm ? scan_run(at) : at + 1;
    default: return scan_run(at);
  }
}

Offset InlineScanner::scan_backslash(Offset at) {
  const char next = reader_.at(at + 1);
  if (reader_.starved) return hold(at);
  if (is_chat() && (next == '(' || next == '[')) {
    if (const Offset end = scan_enclosed_math(at, next == '(' ? ')' : ']')) return end;
  }
  if (is_chat() && next == 'b') {
    if (const Offset end = scan_bare_tex(at)) return end;
  }
  if (next == '\n') return add({at, reader_.after_blanks(at + 2)}, Role::line_break).at.end;
  return ascii::is_punctuation(next) ? add({at, at + 2}, Role::escape).at.end : at + 1;
}

Offset InlineScanner::scan_entity(Offset at) {
  reader_.position = at;
  scratch_.clear();
  if (read_entity(reader_, scratch_)) return add({at, reader_.position}, Role::escape).at.end;
  // AT&T and R&D are more common than entities that start with a capital letter.
  const bool is_abbreviation = ascii::is_upper(before(at)) && at + 1 < size() && ascii::is_upper(reader_.text[at + 1]);
  return reader_.starved && !is_abbreviation ? hold(at) : at + 1;
}

Offset InlineScanner::scan_newline(Offset at) {
  const Offset floor = marks_.empty() ? from_ : marks_.back().at.end;
  Offset begin = at;
  while (begin > floor && ascii::is_blank(before(begin))) --begin;
  const bool is_hard = is_chat() || (at - begin >= 2 && before(at) == ' ' && before(at - 1) == ' ');
  return add({begin, at + 1}, is_hard ? Role::line_break : Role::newline).at.end;
}

Offset InlineScanner::scan_code(Offset at) {
  const Offset inside = reader_.after_run(at);
  if (reader_.starved) return hold(at);
  const Offset length = inside - at;
  const bool may_close = !saw_all_backticks_ || (length < last_backticks_.size() && last_backticks_[length] > at);
  if (!may_close) return inside;

  Offset shown_end = size();
  std::size_t other_backticks = 0;
  for (Offset index = inside; index < size(); ++index) {
    if (reader_.text[index] != '`') continue;
    const Offset end = reader_.after_run(index);
    if (end - index == length) {
      if (reader_.starved) note_pending(at);
      add({at, end}, Role::code).inside = {inside, index};
      return end;
    }
    while (last_backticks_.size() <= end - index) last_backticks_.push_back(0);
    last_backticks_[end - index] = std::max(last_backticks_[end - index], index);
    if (reader_.starved) shown_end = index;
    other_backticks += end - index;
    index = end;
  }
  if (!may_wait(at, other_backticks / 2)) {
    saw_all_backticks_ = true;
    return inside;
  }
  note_pending(at);
  Mark& code = add({at, size()}, Role::code);
  code.inside = {inside, shown_end};
  code.pending = true;
  return size();
}

Offset InlineScanner::scan_run(Offset at) {
  const char marker = reader_.text[at];
  const Offset end = reader_.after_run(at);
  if (reader_.starved) return hold(at);
  const Offset length = end - at;
  Delimiter run{static_cast<Offset>(marks_.size()), length, marker == '*' ? Symbol::star : Symbol::underscore};
  if (marker == '~') {
    if (length > 2 || (length == 1 && is_chat())) return end;
    run.symbol = length == 1 ? Symbol::tilde : Symbol::two_tildes;
    run.count = 1;
  } else {
    run.size_modulo_3 = length % 3;
  }
  // A control mark does not show, so it sets a run apart as punctuation does.
  const auto seen = [&](char32_t c) { return is_chat() && is_control_mark(c) ? U'.' : c; };
  classify_run(run, seen(character_before(reader_.text, at)), seen(character_at(reader_.text, end)), is_chat());
  if (is_chat() && marker == '_' && run.opens) {
    if (const Offset name_end = special_name_end(at, end)) return name_end;
  } else if (is_chat() && marker == '*' && length <= 2) {
    forgive_padding(run, {at, end});
    spare_operator(run, {at, end});
  }
  if (reader_.starved) return hold(at);
  if ((!run.opens && !run.closes) || length > nodes_max) return end;

  run.eager = !is_likely_literal(before(at), reader_.at(end), length);
  delimiters_.push_back(run);
  const Offset step = length / run.count;
  for (Offset index = at; index < end; index += step) add({index, index + step}, Role::literal);
  return end;
}

Offset InlineScanner::scan_tag(Offset at) {
  if (!is_chat()) return scan_angle_autolink(at);
  if (Offset end = reader_.after_word(at, "<br")) {
    end = reader_.after_blanks(end);
    if (reader_.at(end) == '/') ++end;
    if (reader_.at(end) == '>') return add({at, end + 1}, Role::line_break).at.end;
  }
  const bool closes = reader_.at(at + 1) == '/';
  auto symbol = static_cast<std::uint8_t>(Symbol::sub);
  for (const char* tag : paired_tags) {
    if (const Offset end = reader_.after_word(at + (closes ? 2 : 1), tag)) {
      delimiters_.push_back({static_cast<Offset>(marks_.size()), 1, Symbol{symbol}, 0, !closes, closes, true});
      return add({at, end}, Role::literal).at.end;
    }
    ++symbol;
  }
  return reader_.starved ? hold(at) : scan_angle_autolink(at);
}

void InlineScanner::resolve_openers(std::size_t bottom) {
  if (delimiters_.size() == bottom) return;
  pair_delimiters(delimiters_, bottom, marks_);
  const std::size_t unmatched = delimiters_.size();
  for (; delimiters_.size() > bottom; delimiters_.pop_back()) {
    const Delimiter& opener = delimiters_.back();
    const Offset at = marks_[opener.mark].at.begin;
    if (!may_wait(at, unmatched)) continue;
    note_pending(at);
    if (opener.eager) open_early(opener, marks_);
  }
}

Mark& InlineScanner::add(Span at, Role role) { return marks_.emplace_back(Mark{at, role}); }

Offset InlineScanner::hold(Offset at) {
  end_ = std::min(end_, at);
  note_pending(at);
  return size();
}

void InlineScanner::note_pending(Offset at) { first_pending_ = std::min(first_pending_, at); }

bool InlineScanner::may_wait(Offset at, std::size_t unmatched) const {
  return !reader_.finished && size() - at < (unmatched > crowd ? crowded_reach : reach);
}

}  // namespace runglass::markdown
