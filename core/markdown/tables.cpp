#include "markdown/block_parser.hpp"

namespace runglass::markdown {
namespace {

// Short rows are filled with empty cells, but never so many that the tree outgrows the text.
constexpr Offset free_padding = 1U << 16U;

// Gives an Alignment for each column, or nothing if the line is not the rule under a table's header.
std::string read_alignments(Reader rule) {
  std::string alignments;
  rule.take('|');
  for (bool more = true; rule.position = rule.after_blanks(rule.position), rule.peek() != 0; more = rule.take('|')) {
    const bool left = rule.take(':');
    if (!more || rule.peek() != '-') return {};
    rule.position = rule.after_run(rule.position);
    const bool right = rule.take(':');
    const Alignment alignment =
        left ? (right ? Alignment::center : Alignment::left) : (right ? Alignment::right : Alignment::none);
    alignments += static_cast<char>(alignment);
    rule.position = rule.after_blanks(rule.position);
  }
  return alignments;
}

// Where the cell's text stops: at a pipe, at the backslash that escapes one, or at the end.
Offset cell_text_end(Reader& row) {
  Offset end = row.position;
  for (char c = 0; (c = row.at(end)) != 0 && c != '|'; ++end) {
    if (c == '\\' && (row.at(end + 1) == '|' || row.starved)) break;
  }
  return end;
}

// Whether a command or a lone letter stands at `at`, perhaps after a bar, as in "P(A|B)" and "|x|".
bool starts_with_symbol(Reader& row, Offset at) {
  if (row.at(at) == '|') ++at;
  return row.at(at) == '\\' || (ascii::is_letter(row.at(at)) && !ascii::is_letter(row.at(at + 1)));
}

// The end of the code or formula that the pipe at `pipe` lies in, or 0. No code or formula may be open at `from`.
Offset enclosure_end(Reader& row, Offset from, Offset pipe) {
  Span opener;
  bool is_padded = false;
  for (Offset index = from; index < size_of(row.text) && (index < pipe || !opener.empty());) {
    const char c = row.text[index];
    const bool is_bracket = c == '\\' && ascii::is_one_of(row.at(index + 1), opener.empty() ? "(" : "()");
    const Span run{index, c == '`' || c == '$' ? row.after_run(index) : index + (is_bracket ? 2 : 1)};
    const char before = index == 0 ? ' ' : row.text[index - 1];
    index = run.end;
    if (c != '`' && c != '$' && !is_bracket) continue;
    const char after = row.at(run.end);
    if (opener.empty()) {
      const bool is_currency = c == '$' && (ascii::is_digit(after) || ascii::is_alphanumeric(before));
      is_padded = ascii::is_blank(after);
      const bool starts_formula = c == '$' && is_padded && starts_with_symbol(row, run.end + 1);
      if (is_bracket || (!is_currency && (!is_padded || starts_formula))) opener = run;
    } else if (is_bracket ? row.text[opener.begin] == c : run.of(row.text) == opener.of(row.text)) {
      const bool fits = is_bracket ? row.text[run.end - 1] == ')'
                                   : ascii::is_blank(before) == is_padded && !ascii::is_alphanumeric(after);
      if (run.begin > pipe) return fits ? run.end : 0;
      opener = {};
    }
  }
  if (!opener.empty()) row.at(size_of(row.text));  // Its closer may still come.
  return 0;
}

std::size_t count_cells(Reader row) {
  std::size_t count = 0;
  for (row.take('|'); row.at(row.after_blanks(row.position)) != 0; row.take('|')) {
    ++count;
    while (row.position = cell_text_end(row), row.take('\\')) ++row.position;
  }
  return count;
}

}  // namespace

bool BlockParser::start_table() {
  const bool is_chat = document_.options.is_chat();
  if (is_chat ? leaf().kind != Kind::paragraph : !interrupts_paragraph()) return false;
  if (line_.at(line_.after_any(line_.first, "|-: \t")) != 0 || line_.starved) return false;
  if (is_chat && line_.text.find('|', line_.first) == std::string_view::npos) return false;
  if (last_line_ < leaf().text.begin || last_line_ >= leaf().text.end || !can_nest()) return false;
  if (leaf().task && last_line_ == leaf().text.begin) return false;
  std::string alignments = read_alignments({line_text_, line_.first});
  if (alignments.empty()) return false;
  const std::string header(Span{last_line_, leaf().text.end - 1}.of(document_.text));
  const std::size_t columns = count_cells({header});
  // Models miscount the rule's cells.
  if (is_chat && columns > 1 && alignments.size() > 1) alignments.resize(columns);
  if (columns != alignments.size()) return false;

  const Offset source_begin = document_.source_offset(last_line_);
  if (last_line_ > leaf().text.begin) leaf().source.end = document_.source_offset(last_line_ - 1);
  leaf().text.end = last_line_;
  alignments_ = alignments;
  open_container(Kind::table).source.begin = source_begin;
  start_row(source_begin);
  Reader cells{header};
  cells.take('|');
  take_cells(cells, source_begin);
  end_row();
  phase_ = Phase::done;
  return true;
}

void BlockParser::start_row(Offset source_begin) {
  // The table's `number` is the section that takes its rows.
  const Offset table = open_.back().block;
  Offset section = document_.blocks[table].number;
  if (section == 0 || document_.blocks[section].kind == Kind::table_head) {
    section = document_.add_block(section == 0 ? Kind::table_head : Kind::table_body, table, source_begin);
    document_.blocks[table].number = section;
  }
  row_ = document_.add_block(Kind::row, section, source_begin);
  cell_count_ = 0;
}

void BlockParser::take_cells(Reader& row, Offset source_begin) {
  document_.blocks[row_].source.end = source_begin + size_of(row.text);
  const bool keeps_code_whole = document_.options.is_chat() && !in_table_head();
  while (true) {
    if (document_.open_leaf == 0) {
      row.position = row.after_blanks(row.position);
      if (cell_count_ >= alignments_.size()) {
        // GFM drops the cells that have no column. The chat dialect keeps those that hold something.
        const bool keeps = document_.options.is_chat() && document_.blocks.size() < nodes_max;
        row.position = keeps ? row.after_any(row.position, "| \t") : size_of(row.text);
      }
      if (row.peek() == 0) return;
      open_cell(source_begin + row.position);
      enclosed_until_ = row.position;
    }
    const Span piece{row.position, cell_text_end(row)};
    document_.append(piece.of(row.text), source_begin + piece.begin);
    document_.note_direction(document_.open_leaf, piece.of(row.text));
    leaf().source.end = source_begin + piece.end;
    row.position = piece.end;
    if (row.starved || row.peek() == 0) return;
    // Models seldom escape a pipe in code or math, and splitting there would drop the row's last cell.
    if (row.peek() == '|' && keeps_code_whole && row.position >= enclosed_until_) {
      const Offset end = enclosure_end(row, enclosed_until_, row.position);
      if (row.starved) return;
      if (end != 0) enclosed_until_ = end;
    }
    if (row.take('\\') || row.position < enclosed_until_) {
      document_.append("|", source_begin + row.position);
    } else {
      close_leaf();
    }
    ++row.position;
  }
}

void BlockParser::open_cell(Offset source_begin) {
  document_.open_leaf = document_.add_block(in_table_head() ? Kind::head_cell : Kind::cell, row_, source_begin);
  if (cell_count_ < alignments_.size()) leaf().number = static_cast<unsigned char>(alignments_[cell_count_]);
  ++cell_count_;
}

void BlockParser::end_row() {
  const Offset source_end = document_.blocks[row_].source.end;
  document_.blocks[document_.blocks[row_].parent].source.end = source_end;
  for (; cell_count_ < alignments_.size() && padded_cells_ < free_padding + source_end; ++padded_cells_) {
    open_cell(source_end);
  }
  close_leaf();
  row_ = 0;
}

}  // namespace runglass::markdown
