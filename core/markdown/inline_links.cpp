#include <algorithm>

#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {
namespace {

using Role = Mark::Role;

// An unclosed bracket is hidden only while its text is short enough to be a link's.
constexpr Offset pending_label_max = 256;
constexpr Offset marker_label_max = 24;
constexpr std::size_t free_expansion = 1U << 20U;
constexpr std::size_t expansion_factor = 16;

// Whether the rest of the text is like "1", "D1, D3" or "2-4".
bool read_citation(Reader& label) {
  do {
    label.position = label.after_blanks(label.position);
    for (int letters = 0; letters < 3 && ascii::is_letter(label.peek()); ++letters) ++label.position;
    if (!ascii::is_digit(label.peek())) return false;
    label.position = label.after_any(label.position, "0123456789");
  } while (label.take(',') || label.take(';') || label.take('-'));
  return label.peek() == 0;
}

bool is_citation(Reader label) { return read_citation(label); }

// Whether the text ends within what may become a citation.
bool ends_in_citation(std::string_view text, Offset from) {
  Reader label{text, from, false};
  read_citation(label);
  return label.starved;
}

// The number in "^12", or 0.
Offset note_number(std::string_view label) {
  if (!label.starts_with('^') || label.size() > 4) return 0;
  Offset number = 0;
  for (const char c : Span{1, size_of(label)}.of(label)) {
    if (!ascii::is_digit(c)) return 0;
    number = number * 10 + (c - '0');
  }
  return number;
}

}  // namespace

Offset InlineScanner::open_bracket(Offset at, bool is_image) {
  if (!brackets_.empty()) brackets_.back().holds_bracket = true;
  brackets_.push_back({static_cast<Offset>(marks_.size()), static_cast<Offset>(delimiters_.size()), is_image, false});
  return add({is_image ? at - 1 : at, at + 1}, Role::literal).at.end;
}

Offset InlineScanner::close_bracket(Offset at) {
  if (brackets_.empty()) return at + 1;
  const Bracket bracket = brackets_.back();
  brackets_.pop_back();
  const Span text{marks_[bracket.mark].at.end, at};
  if (!bracket.is_image && text.begin < last_link_) return at + 1;

  Target target;
  reader_.position = at + 1;
  if (read_inline_target(reader_, target)) {
    const bool is_call = is_chat() && !bracket.is_image && ascii::is_alphanumeric(before(text.begin - 1));
    if (is_call && !looks_like_url(target.url.of(reader_.text))) return at + 1;
    const auto base = static_cast<Offset>(reader_.text.data() - document_.text.data());
    for (Span* span : {&target.url, &target.title}) *span = {base + span->begin, base + span->end};
    return close_link(bracket, {at, reader_.position}, target);
  }
  if (reader_.starved && at + 1 < size()) {
    show_pending_link(bracket, at);
    return hold(at);
  }

  const Definition* own = bracket.holds_bracket ? nullptr : look_up(text);
  if (own != nullptr && own->footnote != 0) return replace_brackets(bracket, at + 1, Role::footnote, own->footnote);
  // Footnotes are defined at the end of a text. [^1] is almost surely one, so it shows as one before its definition.
  if (const Offset number =
          own == nullptr && is_chat() && !document_.finished ? note_number(text.of(reader_.text)) : 0) {
    return replace_brackets(bracket, at + 1, Role::footnote, number);
  }
  Span label;
  reader_.position = at + 1;
  const bool has_label = read_label(reader_, label);
  const bool cites = document_.options.citations && is_citation({text.of(reader_.text)});
  if (reader_.starved) {
    // A citation does not wait for a target, or a text that is stopped just after it would lose it.
    if (!cites && size() - at < marker_label_max && show_pending_link(bracket, at)) return hold(at);
    if (may_wait(marker_begin(bracket), brackets_.size())) note_pending(marker_begin(bracket));
  }

  const Definition* named = has_label && !label.empty() ? look_up(label) : own;
  // A footnote may follow a link: [text][^1].
  const bool is_shortcut = !has_label || (named != nullptr && named->footnote != 0);
  if (const Definition* definition = is_shortcut ? own : named) {
    return close_link(bracket, {at, is_shortcut ? at + 1 : reader_.position}, definition->target);
  }
  return cites ? replace_brackets(bracket, at + 1, Role::citation, 0) : at + 1;
}

Offset InlineScanner::close_link(const Bracket& bracket, Span closer, const Target& target) {
  Mark& opener = marks_[bracket.mark];
  opener.role = Role::open;
  opener.kind = bracket.is_image ? Kind::image : Kind::link;
  opener.target = target;
  if (!bracket.is_image) last_link_ = opener.at.end;
  if (delimiters_.size() > bracket.delimiters) pair_delimiters(delimiters_, bracket.delimiters, marks_);
  while (delimiters_.size() > bracket.delimiters) delimiters_.pop_back();
  return add(closer, Role::close).at.end;
}

Offset InlineScanner::replace_brackets(const Bracket& bracket, Offset end, Role role, Offset number) {
  const Offset begin = marks_[bracket.mark].at.end - 1;
  while (marks_.size() > bracket.mark) marks_.pop_back();
  while (delimiters_.size() > bracket.delimiters) delimiters_.pop_back();
  add({begin, end}, role).number = number;
  return end;
}

void InlineScanner::show_unclosed_bracket() {
  const std::size_t unmatched = brackets_.size();
  // The innermost bracket comes first, because a badge is an image inside a link.
  for (; !brackets_.empty(); brackets_.pop_back()) {
    const Bracket& bracket = brackets_.back();
    const Offset at = marker_begin(bracket);
    if (!may_wait(at, unmatched)) continue;
    note_pending(at);
    const bool may_be_link = unmatched <= 2 && (bracket.is_image || at >= last_link_);
    if (may_be_link && end_ < at + pending_label_max) show_pending_link(bracket, end_);
  }
}

// Shows the text of a link whose target is still to come, and says whether the bracket was taken for one.
bool InlineScanner::show_pending_link(const Bracket& bracket, Offset label_end) {
  Mark& opener = marks_[bracket.mark];
  const Span label{opener.at.end, std::max(opener.at.end, label_end)};
  const bool has_target = label_end + 1 < size() && reader_.text[label_end + 1] == '(';
  const char previous = before(opener.at.begin);
  const bool is_index = !bracket.is_image && (ascii::is_alphanumeric(previous) || previous == ']');  // items[i][j]
  const char first = label.empty() ? '^' : reader_.text[label.begin];
  const bool may_cite =
      document_.options.citations && label.size() < marker_label_max && ends_in_citation(reader_.text, label.begin);
  if (is_index && !has_target && first != '^' && !may_cite) return false;
  note_pending(opener.at.begin);

  const bool is_marker = label.size() < marker_label_max && (first == '^' || ascii::is_digit(first) || may_cite);
  if (bracket.is_image || (is_marker && !has_target)) {
    hold(opener.at.begin);
    return true;
  }
  opener.role = Role::open;
  opener.kind = Kind::link;
  opener.pending = true;
  resolve_openers(std::min<std::size_t>(bracket.delimiters, delimiters_.size()));
  return true;
}

const Definition* InlineScanner::look_up(Span label) {
  const Definition* definition = document_.find(label.of(reader_.text));
  missed_definition_ = missed_definition_ || definition == nullptr;
  if (definition == nullptr || expanded_ > free_expansion + expansion_factor * document_.source_size) return nullptr;
  if (reader_.finished) expanded_ += definition->target.url.size() + definition->target.title.size();
  return definition;
}

}  // namespace runglass::markdown
