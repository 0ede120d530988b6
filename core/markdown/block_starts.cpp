#include "markdown/block_parser.hpp"

namespace runglass::markdown {
namespace {

constexpr Offset heading_level_max = 6;
constexpr Offset marker_size_min = 3;  // The fewest characters that make a rule.
constexpr Offset item_digits_max = 9;
constexpr const char* alerts[] = {"note", "tip", "important", "warning", "caution"};

}  // namespace

void BlockParser::start_block() {
  const char first = line_.look_ahead();
  if (line_.starved) return;
  if (first == 0) return take_blank_line();
  if (document_.blocks.size() >= nodes_max) {
    close_containers(1);
    open_leaf(Kind::code_block);
    fence_ = 0;
    code_indent_ = 0;
    return;
  }
  const bool may_start = !ascii::is_letter(first);
  if (may_start && document_.options.is_chat() && take_details_tag()) return;
  if (line_.indent >= Line::tab_width) {
    if (may_start && document_.options.is_chat() && start_overindented()) return;
    return in_paragraph() ? start_text() : start_indented_code();
  }
  if (may_start && (start_heading() || start_fence())) return;
  if (may_start && (!all_matched() || shield_ == Shield::none)) {
    if (start_quote() || underline_heading() || start_rule() || start_item()) return;
    if (document_.options.has_gfm() && start_table()) return;
    if (document_.options.is_chat() && (start_footnote() || start_alert())) return;
  }
  start_text();
}

bool BlockParser::start_quote() {
  if (line_.starved || !can_nest() || !take_quote_marker()) return false;
  open_container(Kind::quote);
  return true;
}

bool BlockParser::start_heading() {
  if (line_.at(line_.first) != '#') return false;
  const Offset end = line_.after_run(line_.first);
  const Offset content = line_.after_blanks(end);
  const Offset level = end - line_.first;
  if (level > heading_level_max || (line_.at(content) != 0 && content == end) || line_.starved) return false;
  open_leaf(Kind::heading).number = level;
  line_.position = content;
  phase_ = Phase::text;
  return true;
}

bool BlockParser::underline_heading() {
  const char marker = line_.at(line_.first);
  if ((marker != '=' && marker != '-') || !interrupts_paragraph()) return false;
  if (line_.at(line_.after_blanks(line_.after_run(line_.first))) != 0 || line_.starved) return false;
  take_definitions(true);
  // Under several lines, dashes are a rule: no model means a whole paragraph as a heading.
  const bool is_rule = marker == '-' && document_.options.is_chat() && last_line_ > leaf().text.begin;
  if (leaf().text.empty() || is_rule) return false;
  leaf().kind = Kind::heading;
  leaf().number = marker == '=' ? 1 : 2;
  leaf().source.end = content_end_ = source_at(size_of(line_text_));
  document_.changes.push_back(document_.open_leaf);
  close_leaf();
  phase_ = Phase::done;
  return true;
}

bool BlockParser::start_rule() {
  const char marker = line_.at(line_.first);
  if (!ascii::is_one_of(marker, "*-_")) return false;
  Offset count = 0;
  Offset index = line_.first;
  for (; line_.at(index) == marker; index = line_.after_blanks(index + 1)) ++count;
  if (line_.at(index) != 0 || count < marker_size_min || line_.starved) return false;
  open_leaf(Kind::rule).source.end = source_at(index);
  close_leaf();
  phase_ = Phase::done;
  return true;
}

bool BlockParser::start_item() {
  Offset end = line_.first;
  Offset number = 0;
  for (; end - line_.first < item_digits_max && ascii::is_digit(line_.at(end)); ++end) {
    number = number * 10 + (line_.at(end) - '0');
  }
  const bool is_numbered = end > line_.first;
  if (is_numbered && number != 1 && interrupts_paragraph()) return false;
  const char marker = line_.at(end++);
  if (!ascii::is_one_of(marker, is_numbered ? ".)" : "-+*") || !can_nest()) return false;

  Line rest = line_;
  rest.skip_to(end);
  const bool is_empty = rest.look_ahead() == 0;
  line_.starved = rest.starved;
  if (line_.starved || (is_empty ? interrupts_paragraph() : rest.indent == 0)) return false;

  const Offset gap = is_empty || rest.indent > Line::tab_width ? 1 : rest.indent;
  if (open_[matched_ - 1].marker != marker) {
    open_container(is_numbered ? Kind::number_list : Kind::bullet_list, 0, marker).number = number;
  }
  open_container(Kind::item, rest.column - line_.column + gap);
  rest.skip_columns(gap);
  line_ = rest;
  return true;
}

bool BlockParser::start_footnote() {
  if (line_.after_word(line_.first, "[^") == 0 || !can_nest()) return false;
  Span label{line_.first + 1, line_.first + 2};
  while (label.size() < label_size_max && !ascii::is_control_or_space(line_.at(label.end)) &&
         !ascii::is_one_of(line_.at(label.end), "[]")) {
    ++label.end;
  }
  if (label.size() == 1 || line_.after_word(label.end, "]:") == 0) return false;
  const Offset content = line_.after_blanks(label.end + 2);
  if (line_.starved) return false;

  ++footnote_count_;
  if (innermost() != Kind::footnotes) open_container(Kind::footnotes).number = footnote_count_;
  open_container(Kind::item, 2).number = footnote_count_;
  document_.define(label.of(line_text_), {.footnote = footnote_count_});
  line_.skip_to(content);
  return true;
}

bool BlockParser::start_alert() {
  const Offset quote = open_.back().block;
  const bool opens_quote = all_matched() && innermost() == Kind::quote && quote + 1 == document_.blocks.size();
  if (!opens_quote || line_.after_word(line_.first, "[!") == 0) return false;
  for (const char* name : alerts) {
    const Offset end = line_.after_word(line_.first + 2, name);
    if (end == 0 || line_.at(end) != ']' || line_.starved) continue;
    open_leaf(Kind::alert_title).source.end = source_at(end + 1);
    document_.append(name, source_at(line_.first + 2));
    document_.blocks[quote].title = leaf().text;
    document_.changes.push_back(quote);
    close_leaf();
    line_.skip_to(end + 1);
    return true;
  }
  return false;
}

bool BlockParser::take_details_tag() {
  const Offset first = line_.first;
  if (line_.at(first) != '<' || (open_details_ == 0 && line_.indent >= Line::tab_width)) return false;
  Offset end = 0;
  const auto is_tag = [&](const char* tag) {
    end = line_.after_word(first, tag);
    return end != 0;
  };
  if (can_nest() && is_tag("<details>")) {
    open_container(Kind::details);
  } else if (innermost() == Kind::details && is_tag("<summary>")) {
    open_leaf(Kind::summary);
  } else if (open_details_ > 0 && is_tag("</summary>")) {
    close_leaf();
  } else if (open_details_ > 0 && is_tag("</details>")) {
    content_end_ = source_at(end);
    for (const Offset count = open_details_; open_details_ == count;) close_containers(open_.size() - 1);
  } else {
    return false;
  }
  line_has_marker_ = true;
  line_.skip_to(end);
  return true;
}

// Models indent a fence, a table or a list by eye, and seldom mean indented code.
bool BlockParser::start_overindented() {
  if (start_fence()) return true;
  if (shield_ != Shield::none) return false;
  const bool in_list = innermost() == Kind::item || is_list(innermost());
  const bool continues_sum = in_paragraph() && line_.at(line_.first) == '+';
  if ((in_list || document_.blocks.back().kind == Kind::heading) && !continues_sum && start_item()) return true;
  const bool may_hold_row = in_list || in_paragraph() || innermost() == Kind::table;
  if (line_.at(line_.first) != '|' || !may_hold_row) return false;
  if (!start_table()) start_text();
  return true;
}

void BlockParser::start_text() {
  const Offset first = line_.first;
  const bool opens_item = !in_paragraph() && all_matched() && innermost() == Kind::item &&
                          open_.back().block + 1 == document_.blocks.size();
  const bool is_task = opens_item && document_.options.has_gfm() && line_.at(first) == '[' &&
                       ascii::is_one_of(line_.at(first + 1), " xX") && line_.at(first + 2) == ']' &&
                       ascii::is_blank(line_.at(first + 3)) && line_.at(line_.after_blanks(first + 3)) != 0;
  if (line_.starved) return;
  line_.position = first;
  phase_ = Phase::text;
  if (all_matched() && innermost() == Kind::table) {
    start_row(source_at(first));
    line_.take('|');
    return;
  }
  if (!in_paragraph()) open_leaf(Kind::paragraph);
  last_line_ = size_of(document_.text);
  if (is_task) {
    leaf().task = true;
    leaf().checked = line_.text[first + 1] != ' ';
    line_.position = first + 3;
    may_define_ = false;
  }
}

}  // namespace runglass::markdown
