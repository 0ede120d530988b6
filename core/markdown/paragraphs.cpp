#include <algorithm>

#include "markdown/block_parser.hpp"
#include "markdown/tex.hpp"

namespace runglass::markdown {
namespace {

// A line that starts with a pipe is taken for prose once it has run this far without another.
constexpr Offset heading_cell_max = 80;
constexpr char environment_closer = '\n';  // No line holds this, so no other closer matches it.
constexpr ascii::Set formula_marks("`$\\");

}  // namespace

// Moves the link definitions at the paragraph's start out of it, and gives the size of one that is unfinished.
Offset BlockParser::take_definitions(bool is_complete) {
  while (may_define_ && !leaf().text.empty()) {
    Span& rest = leaf().text;
    Reader reader{{document_.text.data(), rest.end}, rest.begin, is_complete};
    Span label;
    Definition definition;
    const bool has_label =
        read_label(reader, label) && reader.take(':') && !normalized_label(label.of(reader.text)).empty();
    may_define_ = has_label && read_defined_target(reader, definition.target);
    if (reader.starved && (has_label || rest.size() <= label_size_max + 2)) {
      may_define_ = true;
      // Several words in brackets are more likely to be a link's text, which should show as it comes.
      return has_label || rest.of(reader.text).find(' ') == std::string_view::npos ? rest.size() : 0;
    }
    if (document_.options.is_chat() && !looks_like_url(definition.target.url.of(reader.text))) may_define_ = false;
    if (!may_define_) break;
    document_.define(label.of(reader.text), definition);
    rest.begin = reader.position;
  }
  may_define_ = may_define_ && !is_complete;
  return 0;
}

// The lines of a display formula may look like lists or underlines.
void BlockParser::track_formula() {
  Reader line{document_.text, last_line_};
  bool in_code = false;
  for (Offset index = last_line_; index < line.text.size(); ++index) {
    index = formula_marks.find_in(line.text, index);
    const char c = line.at(index);
    if (c == 0) break;
    if (c == '`') in_code = !in_code;
    if (in_code || c == '`') continue;
    const Offset begin = index;
    if (c == '\\') track_environment(line, begin);
    index = c == '$' ? line.after_run(begin) - 1 : begin + 1;
    const char symbol = line.at(index);
    if (index != begin + 1 || (c == '$') != (symbol == '$')) continue;
    if (formula_closer_ != 0 && symbol == formula_closer_) {
      formula_closer_ = 0;
      shield_ = Shield::none;
    } else if (formula_closer_ == 0 && (symbol == '$' || symbol == '[')) {
      formula_closer_ = symbol == '$' ? '$' : ']';
      const bool starts_line = begin == last_line_;
      const bool ends_line = line.at(line.after_blanks(index + 1)) == 0;
      if (starts_line || (ends_line && symbol == '[')) shield_ = ends_line ? Shield::blank_lines : Shield::lines;
    }
  }
}

// An environment that stands bare is a formula too. Others may nest in it.
void BlockParser::track_environment(Reader& line, Offset at) {
  if (formula_closer_ == environment_closer) {
    if (line.after_word(at, "\\begin{") != 0) ++open_environments_;
    if (line.after_word(at, "\\end{") == 0 || --open_environments_ > 0) return;
    formula_closer_ = 0;
    shield_ = Shield::none;
    return;
  }
  const Offset name = formula_closer_ == 0 ? line.after_word(at, "\\begin") : 0;
  const Offset end = name == 0 ? 0 : after_math_environment(line, name);
  // An array's columns follow its name.
  const bool ends_line = end != 0 && (line.at(end) == '{' || line.at(line.after_blanks(end)) == 0);
  if (end == 0 || (at != last_line_ && !ends_line)) return;
  formula_closer_ = environment_closer;
  open_environments_ = 1;
  shield_ = ends_line && at == last_line_ ? Shield::blank_lines : Shield::lines;
}

Offset BlockParser::undecided_bytes() {
  const std::string_view text = document_.text;
  if (leaf().kind == Kind::heading) return leaf().text.end - without_closing_hashes(leaf().text, text).end;
  if (leaf().kind != Kind::paragraph) return 0;
  if (const Offset definition = take_definitions(false)) return definition;

  const Span line{std::max(last_line_, leaf().text.begin), leaf().text.end};
  if (!document_.options.has_gfm() || shield_ != Shield::none || !line.of(text).starts_with('|')) return 0;
  const Span tail{line.end - std::min(line.size(), heading_cell_max), line.end};
  return tail.of(text).find('|') == std::string_view::npos ? 0 : line.size();
}

}  // namespace runglass::markdown
