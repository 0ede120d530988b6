#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "markdown/document.hpp"
#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {

// The inline nodes of a block, or of its text from a checkpoint on.
// The outermost have depth 0, and their spans refer to `text`.
struct Inlines {
  // A place in plain text from which the next parse can start, since more text should change nothing before it.
  struct Checkpoint {
    Offset from = 0;       // Give this to the next parse. It is 0 if there is no such place.
    Offset nodes = 0;      // How many nodes start before it.
    Offset last_size = 0;  // How much of the last one's text lies before it, if that node is outermost text.
  };

  std::vector<Node> nodes;
  Buffer text;
  Checkpoint checkpoint;
  Offset held = 0;  // Bytes at the end that do not show yet.
  bool missed_definition = false;
};

class InlineParser {
 public:
  explicit InlineParser(const Document& document) : document_(document), scanner_(document) {}

  // The result lasts until the next call. `from` is 0, or a checkpoint of the same block.
  const Inlines& parse(Offset block, Offset from = 0);

  void renew_expansion_budget() { scanner_.renew_expansion_budget(); }

 private:
  void add_plain(Span plain);
  void apply(const Mark& mark);
  void open(const Mark& mark);
  void close(const Mark& mark);
  void close_innermost(Offset source_end);
  void add_code(const Mark& mark);
  void add_autolink(const Mark& mark);
  void add_footnote(const Mark& mark);
  void add_math(const Mark& mark);
  void add_break(const Mark& mark);
  Node& add_node(Kind kind, Span source);
  Node& add_node(const Node& model, Span source);
  void add_text(std::string_view text, Span source);
  Span store(std::string_view text);
  // Sets the node's URL, if the policy admits it.
  bool admit_url(Node& node, std::string_view written);
  std::string_view unescaped(std::string_view text);
  bool ends_with_text() const;

  const Document& document_;
  InlineScanner scanner_;
  Inlines result_;
  std::string_view source_;
  Offset base_ = 0;  // Where `source_` starts in the document's text.
  Offset settled_end_ = 0;
  std::string scratch_;

  // For each open mark, the index of its node, or a special value if the mark made no node.
  std::vector<Offset> open_;
  Offset depth_ = 0;
  Offset link_level_ = 0;   // The size of `open_` once the outermost link was open, or 0.
  Offset image_level_ = 0;  // The same for an image, whose whole content is its alternative text.
};

}  // namespace runglass::markdown
