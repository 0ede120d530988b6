#include "markdown/block_parser.hpp"

namespace runglass::markdown {
namespace {

constexpr Offset fence_size_min = 3;

}  // namespace

bool BlockParser::start_fence() {
  const char marker = line_.at(line_.first);
  if (marker != '`' && marker != '~') return false;
  const Offset end = line_.after_run(line_.first);
  if (end - line_.first < fence_size_min) return false;
  for (Offset index = end; line_.at(index) != 0; ++index) {
    if (marker == '`' && line_.at(index) == '`') return false;
  }
  if (line_.starved) return false;

  Span language{line_.after_blanks(end), line_.after_blanks(end)};
  while (!ascii::is_control_or_space(line_.at(language.end))) ++language.end;
  Node& block = open_leaf(Kind::code_block);
  std::string name;
  append_unescaped(name, language.of(line_text_));
  document_.text += name;
  block.title = {block.text.begin, size_of(document_.text)};
  block.text = {block.title.end, block.title.end};
  fence_ = marker;
  fence_size_ = end - line_.first;
  fence_column_ = line_.column + line_.indent;
  inner_fences_ = 0;
  code_indent_ = line_.indent;
  phase_ = Phase::done;
  return true;
}

void BlockParser::start_indented_code() {
  if (line_.starved) return;
  open_leaf(Kind::code_block);
  fence_ = 0;
  code_indent_ = Line::tab_width;
}

bool BlockParser::continue_code() {
  if (leaf().kind != Kind::code_block) return false;
  if (!all_matched() && !keeps_stray_line()) return line_.starved;
  const char first = line_.look_ahead();
  if (fence_ == 0 && first != 0 && line_.indent < code_indent_) return false;
  const bool closes = fence_ != 0 && first == fence_ && closes_fence(line_.after_run(line_.first));
  if (line_.starved) return true;
  if (closes) {
    close_fence();
    return true;
  }
  line_.skip_columns(code_indent_);
  if (line_.inside_tab) {
    document_.text += std::string_view("    ", line_.to_tab_stop(line_.column));
    ++line_.position;
  }
  if (fence_ == 0 && first == 0) {
    // Blank lines join indented code only if more of it follows, which moves the block's end past them.
    (document_.text += line_.text.substr(line_.position)) += '\n';
    take_blank_line();
  } else {
    phase_ = Phase::text;
  }
  return true;
}

// Whether the line starts the next item of an open list, another fence, or a sentence or heading after a blank line.
bool BlockParser::resumes_text() {
  const char first = line_.at(line_.first);
  const Offset run_end = first == fence_ || first == '#' || first == '*' ? line_.after_run(line_.first) : line_.first;
  if (first == fence_ && run_end - line_.first >= fence_size_) return line_.at(line_.after_blanks(run_end)) != 0;
  const Offset marker = line_.after_any(line_.first, "0123456789");
  for (const Container& container : open_) {
    if (container.marker != 0 && line_.at(marker) == container.marker && line_.at(marker + 1) == ' ') return true;
  }
  const bool starts_sentence =
      !ascii::is_ascii(first) || (ascii::is_upper(first) && !ascii::is_upper(line_.at(line_.first + 1)));
  return (starts_sentence || run_end - line_.first > 1) && leaf().text.of(document_.text).ends_with("\n\n");
}

// Whether a line to the left of the list item that holds an open fence is still its code. It is, unless the fence seems
// to have been left open: its lines were in place so far, and this one goes on with the text.
bool BlockParser::keeps_stray_line() {
  if (!document_.options.is_chat() || fence_ == 0) return false;
  for (std::size_t index = matched_; index < open_.size(); ++index) {
    if (block_of(open_[index]).kind == Kind::quote) return false;
  }
  line_.look_ahead();
  if ((strayed_from_ == 0 && !leaf().text.empty() && resumes_text()) || line_.starved) return false;
  strayed_from_ = matched_;
  code_indent_ = line_.indent;
  matched_ = open_.size();
  return true;
}

// `run_end` is the end of the fence characters that start the line.
bool BlockParser::closes_fence(Offset run_end) {
  const bool is_chat = document_.options.is_chat();
  const bool is_in_place = line_.indent < Line::tab_width || (is_chat && line_.column + line_.indent <= fence_column_);
  if (!is_in_place || run_end - line_.first < fence_size_) return false;
  const bool is_bare = line_.at(line_.after_blanks(run_end)) == 0;
  if (line_.starved) return false;
  // Models wrap Markdown that has fences in one of the same length. A fence with a language can only open.
  const std::string_view language = leaf().title.of(document_.text);
  if (!is_bare && is_chat && (language == "markdown" || language == "md")) ++inner_fences_;
  if (!is_bare || inner_fences_ == 0) return is_bare;
  --inner_fences_;
  return false;
}

// Models sometimes put the closing fence at the end of the last line of code.
void BlockParser::take_code() {
  const Offset size = size_of(line_text_);
  if (fence_ != '`' || !document_.options.is_chat()) return append(size);
  Span run{size, size};
  while (run.end > line_.position && ascii::is_blank(line_.text[run.end - 1])) --run.end;
  for (run.begin = run.end; run.begin > line_.position && line_.text[run.begin - 1] == '`';) --run.begin;
  if (run.empty() || run.begin == 0 || !ascii::is_one_of(line_.text[run.begin - 1], ";.)]}>")) return append(size);
  const bool closes =
      line_.finished && run.size() == fence_size_ && line_.text.find('`') == run.begin && inner_fences_ == 0;
  append(closes || !line_.finished ? run.begin : size);
  if (!closes) return;
  document_.append("\n", source_at(run.begin));
  close_fence();
}

void BlockParser::close_fence() {
  content_end_ = source_at(size_of(line_text_));
  close_leaf();
  phase_ = Phase::done;
}

}  // namespace runglass::markdown
