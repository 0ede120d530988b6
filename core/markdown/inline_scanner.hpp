#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "markdown/delimiters.hpp"
#include "markdown/document.hpp"
#include "markdown/mark.hpp"
#include "markdown/reader.hpp"

namespace runglass::markdown {

// Finds the marks in a block's inline text.
//
// In text that may still grow, an opener near the end takes effect before its closer has come, and a marker that is
// cut off is held back. That is a guess, and only the reading of the finished block counts.
class InlineScanner {
 public:
  explicit InlineScanner(const Document& document) : document_(document) {}

  // Reads `text` from `from` on. What lies before is only context.
  void scan(std::string_view text, Offset from, bool finished);

  // The places in a mark refer to the scanned text, but those of its target refer to the document's.
  const std::vector<Mark>& marks() const { return marks_; }
  // Where the text that can be shown ends.
  Offset end() const { return end_; }
  // Where the first thing starts that more text may change.
  Offset first_pending() const { return first_pending_; }
  // Whether a later definition could change the result.
  bool missed_definition() const { return missed_definition_; }

  // Each use of a reference repeats its URL, which can multiply the size of a text. So each pass over the document
  // has a budget for that, and this starts a new one.
  void renew_expansion_budget() { expanded_ = 0; }

 private:
  struct Bracket {
    Offset mark;
    Offset delimiters;  // How many delimiters came before the bracket.
    bool is_image;
    bool holds_bracket;
  };

  // inline_scanner.cpp. Each scan_ function starts at `at` and gives the place at which to go on.
  Offset scan_at(Offset at);
  Offset scan_backslash(Offset at);
  Offset scan_entity(Offset at);
  Offset scan_newline(Offset at);
  Offset scan_code(Offset at);
  Offset scan_run(Offset at);
  Offset scan_tag(Offset at);
  void resolve_openers(std::size_t bottom);
  Mark& add(Span at, Mark::Role role);
  Offset hold(Offset at);
  void note_pending(Offset at);
  // Whether an opener may still wait for its closer, given how many others are unmatched.
  bool may_wait(Offset at, std::size_t unmatched = 0) const;
  char before(Offset at) const { return at == 0 ? '\n' : reader_.text[at - 1]; }
  Offset size() const { return size_of(reader_.text); }
  bool is_chat() const { return document_.options.is_chat(); }

  // inline_runs.cpp
  Offset special_name_end(Offset at, Offset inside);
  void spare_operator(Delimiter& run, Span at);
  void forgive_padding(Delimiter& run, Span at);

  // control_marks.cpp
  Offset scan_control_mark(Offset at);

  // inline_links.cpp
  Offset open_bracket(Offset at, bool is_image);
  Offset close_bracket(Offset at);
  Offset close_link(const Bracket& bracket, Span closer, const Target& target);
  Offset replace_brackets(const Bracket& bracket, Offset end, Mark::Role role, Offset number);
  void show_unclosed_bracket();
  bool show_pending_link(const Bracket& bracket, Offset label_end);
  const Definition* look_up(Span label);
  Offset marker_begin(const Bracket& bracket) const { return marks_[bracket.mark].at.begin; }

  // autolinks.cpp
  Offset scan_angle_autolink(Offset at);
  Offset scan_bare_url(Offset at);
  Offset scan_bare_email(Offset at);
  Offset url_end(Offset from);
  Offset add_autolink(Span at, Span inside, Mark::Role role);

  // inline_math.cpp
  Offset scan_dollars(Offset at);
  Offset scan_single_dollar(Offset at);
  bool is_formula(Span inside);
  Offset scan_bare_tex(Offset at);
  Offset scan_enclosed_math(Offset at, char closer);
  Offset add_math(Span at, Span inside, bool display);

  const Document& document_;
  Reader reader_;
  Offset from_ = 0;
  Offset end_ = 0;
  Offset first_pending_ = 0;
  bool missed_definition_ = false;
  std::vector<Mark> marks_;
  std::vector<Delimiter> delimiters_;
  std::vector<Bracket> brackets_;
  Offset last_link_ = 0;  // Where the last link's text starts. No link may hold another.
  std::size_t expanded_ = 0;
  std::string scratch_;

  // These remember failed searches for a closer, since repeating them would take quadratic time.
  std::vector<Offset> last_backticks_;  // For each length, the place of the last such run of backticks.
  bool saw_all_backticks_ = false;
  std::string missing_math_closers_;
};

}  // namespace runglass::markdown
