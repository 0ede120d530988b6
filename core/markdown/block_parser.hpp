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
// A line is read in three phases, and reading resumes where it stopped. A step is taken only once no further text
// could change it, so nothing is ever undone, and a marker that is still ambiguous is simply not in the tree yet.
class BlockParser {
 public:
  explicit BlockParser(Document& document);

  void push(std::string_view text);
  // Reads what a back-off has put off.
  void catch_up();
  void finish();

 private:
  enum class Phase : std::uint8_t { containers, starts, text, done };
  // How far a display formula that a paragraph has opened shields the next lines from being read as blocks.
  enum class Shield : std::uint8_t { none, lines, blank_lines };

  struct Container {
    Offset block;
    Offset indent;  // Of an item's content.
    char marker;    // Of a list.
  };

  // block_parser.cpp: lines, and the blocks that are open.
  void read_line(bool is_complete);
  void end_line();
  bool match_containers();
  bool continues(const Container& container);
  bool take_quote_marker();
  bool continue_code();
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
  bool start_fence();
  bool underline_heading();
  bool start_rule();
  bool start_item();
  bool start_footnote();
  bool start_alert();
  bool take_details_tag();
  void start_indented_code();
  void start_text();

  // paragraphs.cpp: what a paragraph's lines may turn out to be.
  Offset take_definitions(bool is_complete);
  void track_formula();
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
  Offset content_end_ = 0;  // In the source, of the last thing that was not blank.
  Phase phase_ = Phase::containers;
  std::size_t matched_ = 1;
  bool line_has_marker_ = false;
  bool after_return_ = false;
  Backoff backoff_;

  // After a blank line: how many of the open containers a quote's marker kept it from. Otherwise 0.
  std::size_t blank_from_ = 0;
  Offset footnote_count_ = 0;
  Offset open_details_ = 0;

  char fence_ = 0;  // 0 in indented code.
  Offset fence_size_ = 0;
  Offset code_indent_ = 0;

  Offset last_line_ = 0;  // Where the paragraph's last line starts in the document's text.
  bool may_define_ = false;
  char formula_closer_ = 0;
  Shield shield_ = Shield::none;

  std::string alignments_;  // An Alignment for each column.
  Offset row_ = 0;          // The row that is being read, or 0.
  Offset cell_count_ = 0;
  Offset padded_cells_ = 0;
  Offset enclosed_until_ = 0;  // In the line: the cell's start, or the end of its last code or math with a pipe.
};

// A heading's text less the run of # that may close it.
Span without_closing_hashes(Span heading, std::string_view text);

}  // namespace runglass::markdown
