#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "markdown/backoff.hpp"
#include "markdown/document.hpp"
#include "markdown/line.hpp"

namespace runglass::markdown {

// Builds a document's blocks from text that arrives in pieces, which end between code points.
//
// A line is read in three phases, as in the CommonMark spec: the markers that continue the open containers, then the
// markers that start new blocks, then its text. When a piece ends inside a line, reading resumes in the same phase.
// A step is taken only once no further text could change it, so nothing is ever undone, and a marker that is still
// ambiguous is not in the tree yet.
class BlockParser {
 public:
  explicit BlockParser(Document& document);

  void push(std::string_view text);
  // Reads the unfinished line now, even if it is so long that `push` would have waited for more.
  void catch_up();
  void finish();

 private:
  enum class Phase : std::uint8_t { containers, starts, text, done };
  // The lines of an open display formula may look like lists or rules. This says which lines start no block meanwhile.
  enum class Shield : std::uint8_t { none, lines, blank_lines };

  struct Container {
    Offset block;
    Offset indent;  // The column at which a list item's content starts.
    char marker;    // The character that marks a list's items.
  };

  // block_parser.cpp: lines, and the blocks that are open.
  void read_line(bool is_complete);
  void end_line();
  bool match_containers();
  bool continues(const Container& container);
  bool forgives_indent(const Container& item, char first);
  bool take_quote_marker();
  void take_blank_line();
  void take_text();
  void append(Offset end);
  Offset add_block(Kind kind);
  Node& open_container(Kind kind, Offset indent = 0, char marker = 0);
  Node& open_leaf(Kind kind);
  void close_leaf();
  void close_containers(std::size_t kept);
  Node& leaf() { return document_.blocks[document_.open_leaf]; }
  Node& block_of(const Container& container) { return document_.blocks[container.block]; }
  Kind innermost() { return block_of(open_[matched_ - 1]).kind; }
  bool all_matched() const { return matched_ == open_.size(); }
  bool in_paragraph() { return leaf().kind == Kind::paragraph || leaf().kind == Kind::summary; }
  bool interrupts_paragraph() { return all_matched() && leaf().kind == Kind::paragraph; }
  bool can_nest() const { return matched_ <= document_.options.depth_max; }
  Offset source_at(Offset index) const { return line_source_ + index; }

  // block_starts.cpp: each gives true if it took something from the line.
  void start_block();
  bool start_quote();
  bool start_heading();
  bool underline_heading();
  bool start_rule();
  bool start_item();
  bool start_footnote();
  bool start_alert();
  bool take_details_tag();
  bool start_overindented();
  void start_text();

  // code_blocks.cpp
  bool start_fence();
  void start_indented_code();
  bool continue_code();
  bool resumes_text();
  bool keeps_stray_line();
  bool closes_fence(Offset run_end);
  void take_code();
  void close_fence();

  // paragraphs.cpp: what a paragraph's lines may turn out to be.
  Offset take_definitions(bool is_complete);
  void track_formula();
  void track_environment(Reader& line, Offset at);
  Offset undecided_bytes();

  // tables.cpp
  bool start_table();
  void start_row(Offset source_begin);
  void take_cells(Reader& row, Offset source_begin);
  void open_cell(Offset source_begin);
  void end_row();
  bool in_table_head() const { return document_.blocks[document_.blocks[row_].parent].kind == Kind::table_head; }

  Document& document_;
  std::vector<Container> open_;

  Buffer line_text_;
  Line line_;
  Offset line_source_ = 0;
  Offset content_end_ = 0;  // Where, in the source, the last text that was not blank ends.
  Phase phase_ = Phase::containers;
  std::size_t matched_ = 1;
  bool line_has_marker_ = false;
  bool after_return_ = false;
  Backoff backoff_;

  // After a blank line, the number of outer containers for which it was not blank, because it had their quote marker.
  // It is 0 after any other line.
  std::size_t blank_from_ = 0;
  Offset footnote_count_ = 0;
  Offset open_details_ = 0;

  char fence_ = 0;  // The open code block's fence character, or 0 if it is indented code.
  Offset fence_size_ = 0;
  Offset fence_column_ = 0;
  Offset code_indent_ = 0;
  Offset inner_fences_ = 0;  // Those that are open within a block of Markdown.
  // Once a fence's lines have strayed to the left of their list item, the first container whose indentation they lack.
  std::size_t strayed_from_ = 0;

  Offset last_line_ = 0;  // Where the paragraph's last line starts in the document's text.
  bool may_define_ = false;
  char formula_closer_ = 0;
  Offset open_environments_ = 0;
  Shield shield_ = Shield::none;

  std::string alignments_;  // An Alignment for each column.
  Offset row_ = 0;          // The row that is being read, or 0.
  Offset cell_count_ = 0;
  Offset padded_cells_ = 0;
  // A pipe before this place in the line lies inside code or math, and so does not end the cell.
  Offset enclosed_until_ = 0;
};

// A heading's text without the run of # that may close it.
Span without_closing_hashes(Span heading, std::string_view text);

}  // namespace runglass::markdown
