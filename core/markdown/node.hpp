#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/limits.hpp"

namespace runglass::markdown {

using Offset = std::uint32_t;

struct Span {
  Offset begin = 0;
  Offset end = 0;

  Offset size() const { return end - begin; }
  bool empty() const { return begin == end; }
  std::string_view of(std::string_view text) const { return {text.data() + begin, size()}; }
};

inline Offset size_of(std::string_view text) { return static_cast<Offset>(text.size()); }

enum class Dialect : std::uint8_t { commonmark, gfm, chat };

struct Options {
  Dialect dialect = Dialect::chat;
  bool citations = false;     // Markers such as [1] and [D1, D3] become nodes.
  std::string image_origins;  // The origins whose images may load, separated by spaces.
  Offset depth_max = 64;      // Markup that nests deeper shows as text.
  Offset bytes_max = Limits{}.text_bytes;

  bool has_gfm() const { return dialect != Dialect::commonmark; }
  bool is_chat() const { return dialect == Dialect::chat; }
};

// Bounds the memory that a text of nothing but markers takes. Past it, the rest shows as it was written.
inline constexpr Offset nodes_max = 1U << 20U;

enum class Kind : std::uint8_t {
  // Blocks that hold blocks.
  root,
  quote,        // `title` names an alert.
  bullet_list,  //
  number_list,  // `number` is that of the first item.
  footnotes,    // `number` is that of the first note.
  item,         // `number` is set in a footnote.
  details,
  table,
  table_head,
  table_body,
  row,
  // Blocks whose `text` is inline Markdown.
  paragraph,
  heading,  // `number` is the level.
  summary,
  head_cell,  // `number` is an Alignment.
  cell,
  // Other blocks.
  code_block,  // `title` is the language.
  rule,
  alert_title,
  dropped,  // A paragraph that turned out to be definitions or a table's header.
  // Inlines that hold inlines.
  emphasis,
  strong,
  strike,
  code,
  link,  // `number` is set in a reference to a footnote.
  subscript,
  superscript,
  keyboard,
  underline,
  highlight,
  // Other inlines.
  text,
  line_break,
  checkbox,
  image,
  math,
  citation,
};

constexpr bool holds_inline_text(Kind kind) {
  return kind == Kind::paragraph || kind == Kind::heading || kind == Kind::summary || kind == Kind::head_cell ||
         kind == Kind::cell;
}
constexpr bool is_list(Kind kind) {
  return kind == Kind::bullet_list || kind == Kind::number_list || kind == Kind::footnotes;
}
// Whether its element has no content and no closing tag.
constexpr bool is_void_inline(Kind kind) {
  return kind == Kind::line_break || kind == Kind::checkbox || kind == Kind::image;
}

enum class Direction : std::uint8_t { unknown, left_to_right, right_to_left };
enum class Alignment : std::uint8_t { none, left, right, center };

// Nodes are kept in document order, so a node's children are the deeper ones that follow it.
struct Node {
  Kind kind = Kind::root;
  Direction direction = Direction::unknown;
  bool turns : 1 = false;    // Its writing direction differs from its parent's.
  bool loose : 1 = false;    // A list whose paragraphs stand apart.
  bool task : 1 = false;     // A paragraph that starts with a checkbox.
  bool checked : 1 = false;  //
  bool display : 1 = false;  // Math on a line of its own.
  bool blocked : 1 = false;  // An image that waits for the reader's consent.
  bool pending : 1 = false;  // A link or a formula whose end has not arrived.
  Offset depth = 0;
  Offset parent = 0;  // The index of a block's parent. Inlines do not use it.
  Offset number = 0;
  Span text;
  Span url;
  Span host;
  Span title;
  // A block's place in the source, in bytes. An inline's is in Document::text: see Document::source_offset.
  Span source;
};

}  // namespace runglass::markdown
