#include "markdown/block_parser.hpp"

namespace runglass::markdown {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";
constexpr ascii::Set line_stops({"\n\r\0", 3});

}  // namespace

BlockParser::BlockParser(Document& document) : document_(document), open_(1) {}

void BlockParser::push(std::string_view text) {
  if (document_.source_size == 0 && text.starts_with(byte_order_mark)) {
    text.remove_prefix(byte_order_mark.size());
    line_source_ = document_.source_size = size_of(byte_order_mark);
  }
  while (!text.empty()) {
    const Offset size = line_stops.find_in(text);
    line_text_ += Span{0, size}.of(text);
    document_.source_size += size;
    after_return_ = after_return_ && size == 0;
    if (size == text.size()) break;

    const char ending = text[size];
    text.remove_prefix(size + 1);
    ++document_.source_size;
    if (ending == 0) {
      line_text_ += "\uFFFD";
    } else {
      if (ending == '\r' || !after_return_) read_line(true);
      line_source_ = document_.source_size;
    }
    after_return_ = ending == '\r';
  }
  if (backoff_.is_due(document_.source_size)) catch_up();
}

void BlockParser::catch_up() {
  if (line_text_.size() > 0) read_line(false);
  document_.held = undecided_bytes();
  backoff_.wait(document_.source_size, size_of(line_text_) - line_.position + document_.held);
}

void BlockParser::finish() {
  if (line_text_.size() > 0) read_line(true);
  close_containers(1);
  document_.blocks[0].source.end = document_.source_size;
  document_.finished = true;
}

void BlockParser::read_line(bool is_complete) {
  line_.text = line_text_;
  line_.finished = is_complete;
  line_.starved = false;
  if (phase_ == Phase::containers && match_containers()) phase_ = Phase::starts;
  do {
    while (phase_ == Phase::starts && !line_.starved) {
      if (!continue_code()) start_block();
    }
    if (phase_ == Phase::text) take_text();
  } while (phase_ == Phase::starts && !line_.starved);
  if (is_complete) end_line();
}

void BlockParser::end_line() {
  const Offset end = size_of(line_text_);
  if (phase_ == Phase::text || line_has_marker_) content_end_ = source_at(end);
  if (row_ != 0) {
    end_row();
  } else if (phase_ == Phase::text && leaf().kind == Kind::heading) {
    leaf().text = without_closing_hashes(leaf().text, document_.text);
    close_leaf();
  } else if (phase_ == Phase::text) {
    if (in_paragraph() && document_.options.is_chat()) track_formula();
    document_.append("\n", source_at(end));
  }
  if (phase_ == Phase::text || line_has_marker_) blank_from_ = 0;
  line_text_.clear();
  line_ = {};
  phase_ = Phase::containers;
  matched_ = 1;
  line_has_marker_ = false;
  backoff_ = {};
}

bool BlockParser::match_containers() {
  while (!all_matched() && continues(open_[matched_])) ++matched_;
  return !line_.starved;
}

bool BlockParser::continues(const Container& container) {
  const char first = line_.look_ahead();
  if (line_.starved) return false;
  const Kind kind = block_of(container).kind;
  if (kind == Kind::quote) return take_quote_marker();
  if (kind == Kind::table) return first != 0;
  // A list or the like has no marker of its own. It stays open for as long as what it holds does.
  if (kind != Kind::item) return true;
  if (strayed_from_ != 0 && matched_ >= strayed_from_) return true;
  const bool is_empty = container.block + 1 == document_.blocks.size();
  if (first == 0 ? is_empty : line_.indent < container.indent && !forgives_indent(container, first)) return false;
  line_.skip_columns(container.indent);
  return true;
}

// Whether a line belongs to a list item although it starts to the left of the item's text.
bool BlockParser::forgives_indent(const Container& item, char first) {
  if (!document_.options.is_chat() || leaf().kind == Kind::code_block) return false;
  if (first == '|' && (leaf().kind == Kind::paragraph || block_of(open_.back()).kind == Kind::table)) return true;
  // A line of a display formula may start with a sign, and so look like the next item.
  const bool in_formula = shield_ == Shield::blank_lines && last_line_ > leaf().text.begin;
  if (in_formula && ascii::is_one_of(first, "-+=")) return true;
  // Models indent by two spaces under "1." as they do under "-".
  const bool is_numbered = document_.blocks[block_of(item).parent].kind == Kind::number_list;
  return is_numbered && line_.indent >= 2 && item.indent - line_.indent <= 2 && !ascii::is_digit(first);
}

bool BlockParser::take_quote_marker() {
  if (line_.indent >= Line::tab_width || line_.at(line_.first) != '>') return false;
  line_.at(line_.first + 1);  // A space after it belongs to the marker.
  if (line_.starved) return false;
  line_.skip_to(line_.first + 1);
  line_.skip_columns(1);
  return true;
}

void BlockParser::take_blank_line() {
  phase_ = Phase::done;
  if (line_has_marker_) return;
  if (all_matched() && shield_ == Shield::blank_lines) return;
  if (!all_matched() || leaf().kind != Kind::code_block) close_containers(matched_);
  blank_from_ = matched_;
  while (blank_from_ > 1 && block_of(open_[blank_from_ - 1]).kind != Kind::quote) --blank_from_;
}

void BlockParser::take_text() {
  if (row_ != 0) return take_cells(line_, line_source_);
  if (leaf().kind == Kind::code_block) return take_code();
  const Offset end = size_of(line_text_);
  // The tags that close a summary or its details may share a line with text.
  for (Offset index = line_.position; open_details_ > 0 && in_paragraph() && index < end; ++index) {
    if (line_.text[index] != '<' || (index > 0 && line_.text[index - 1] == '`')) continue;
    const bool closes = line_.after_word(index, "</summary>") != 0 || line_.after_word(index, "</details>") != 0;
    if (!closes && !line_.starved) continue;
    append(index);
    if (closes) {
      matched_ = open_.size();
      phase_ = Phase::starts;
    }
    return;
  }
  append(end);
}

void BlockParser::append(Offset end) {
  const std::string_view more = Span{line_.position, end}.of(line_text_);
  document_.append(more, source_at(line_.position));
  if (leaf().kind != Kind::code_block) document_.note_direction(document_.open_leaf, more);
  line_.position = end;
  leaf().source.end = content_end_ = source_at(end);
}

Offset BlockParser::add_block(Kind kind) {
  close_containers(matched_);
  if (innermost() == Kind::table || (is_list(innermost()) && kind != Kind::item)) close_containers(matched_ - 1);

  const Offset parent = open_.back().block;
  const Offset list = innermost() == Kind::item ? document_.blocks[parent].parent : parent;
  const bool follows_blank = blank_from_ != 0 && blank_from_ < open_.size() && parent + 1 < document_.blocks.size();
  if (Node& block = document_.blocks[list]; follows_blank && is_list(block.kind) && !block.loose) {
    block.loose = true;
    document_.changes.push_back(list);
  }
  blank_from_ = 0;
  line_has_marker_ = true;
  content_end_ = source_at(line_.first);
  return document_.add_block(kind, parent, content_end_);
}

Node& BlockParser::open_container(Kind kind, Offset indent, char marker) {
  const Offset block = add_block(kind);
  open_.push_back({block, indent, marker});
  matched_ = open_.size();
  if (kind == Kind::details) ++open_details_;
  return document_.blocks[block];
}

Node& BlockParser::open_leaf(Kind kind) {
  document_.open_leaf = add_block(kind);
  may_define_ = kind == Kind::paragraph;
  return leaf();
}

void BlockParser::close_leaf() {
  if (document_.open_leaf == 0) return;
  take_definitions(true);
  if (leaf().kind == Kind::paragraph && leaf().text.empty()) {
    leaf().kind = Kind::dropped;
    document_.changes.push_back(document_.open_leaf);
  }
  if (leaf().kind == Kind::code_block && content_end_ > leaf().source.end) leaf().source.end = content_end_;
  document_.open_leaf = 0;
  document_.held = 0;
  strayed_from_ = 0;
  formula_closer_ = 0;
  shield_ = Shield::none;
}

void BlockParser::close_containers(std::size_t kept) {
  close_leaf();
  for (; open_.size() > kept; open_.pop_back()) {
    block_of(open_.back()).source.end = content_end_;
    if (block_of(open_.back()).kind == Kind::details) --open_details_;
  }
  matched_ = open_.size();
}

Span without_closing_hashes(Span heading, std::string_view text) {
  Offset end = heading.end;
  while (end > heading.begin && ascii::is_blank(text[end - 1])) --end;
  while (end > heading.begin && text[end - 1] == '#') --end;
  return end == heading.begin || ascii::is_blank(text[end - 1]) ? Span{heading.begin, end} : heading;
}

}  // namespace runglass::markdown
