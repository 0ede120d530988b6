#include "markdown/html.hpp"

#include "markdown/inline_parser.hpp"
#include "markdown/markup.hpp"

namespace runglass::markdown {
namespace {

class HtmlWriter {
 public:
  HtmlWriter(Buffer& out, const Document& document) : document_(document), parser_(document), out_(out) {}

  void write() {
    out_.reserve(std::size_t{2} * document_.source_size);
    for (Offset block = 1; block < document_.blocks.size();) block = write_block(block);
  }

 private:
  // These two write a node with all that it holds, and give the index of the next.
  Offset write_block(Offset index) {
    const Node& block = document_.blocks[index];
    if (block.kind == Kind::dropped) return index + 1;
    if (holds_inline_text(block.kind)) {
      write_leaf(block, parser_.parse(index));
      return index + 1;
    }
    start_line();
    if (block.kind == Kind::code_block) {
      open("<pre><code", block, document_.text, ">");
      append_html_text(out_, block.text.of(document_.text));
      out_ += "</code></pre>\n";
      return index + 1;
    }
    open("<", block, document_.text, block.kind == Kind::rule ? " />\n" : ">");
    if (block.kind == Kind::rule) return index + 1;
    if (block.kind == Kind::alert_title) write_capitalized(block.text.of(document_.text));
    for (++index; index < document_.blocks.size() && document_.blocks[index].depth > block.depth;) {
      index = write_block(index);
    }
    if (block.kind != Kind::item && block.kind != Kind::alert_title) start_line();
    close(block);
    out_ += '\n';
    return index;
  }

  Offset write_inline(const Inlines& inlines, Offset index, bool in_link) {
    const Node& node = inlines.nodes[index++];
    if (node.blocked) {
      write_blocked_image(node, inlines.text, in_link);
    } else if (node.kind == Kind::text) {
      append_html_text(out_, node.text.of(inlines.text));
    } else if (is_void_inline(node.kind)) {
      open("<", node, inlines.text, node.kind == Kind::line_break ? " />\n" : node.kind == Kind::image ? " />" : ">");
    } else {
      open("<", node, inlines.text, ">");
      if (!node.text.empty()) append_html_text(out_, node.text.of(inlines.text));
      while (index < inlines.nodes.size() && inlines.nodes[index].depth > node.depth) {
        index = write_inline(inlines, index, in_link || node.kind == Kind::link);
      }
      close(node);
    }
    return index;
  }

  void write_leaf(const Node& block, const Inlines& inlines) {
    const bool is_paragraph = block.kind == Kind::paragraph;
    if (is_paragraph && inlines.nodes.empty()) return;
    const Node& parent = document_.blocks[block.parent];
    const bool is_bare = is_paragraph && parent.kind == Kind::item && !document_.blocks[parent.parent].loose;
    if (!is_bare) {
      start_line();
      open("<", block, document_.text, ">");
    }
    for (Offset index = 0; index < inlines.nodes.size();) index = write_inline(inlines, index, false);
    if (is_bare) return;
    close(block);
    out_ += '\n';
  }

  // HTML alone cannot load on a click, so it links to the image.
  void write_blocked_image(Node image, std::string_view text, bool in_link) {
    image.kind = Kind::link;
    out_ += "<span class=\"blocked-image\">";
    if (!in_link) open("<", image, text, ">");
    append_html_text(out_, (image.text.empty() ? image.url : image.text).of(text));
    if (!in_link) close(image);
    if (!image.text.empty() && !image.host.empty()) {
      out_ += " (";
      append_html_text(out_, image.host.of(text));
      out_ += ')';
    }
    out_ += "</span>";
  }

  void open(const char* start, const Node& node, std::string_view text, const char* end) {
    out_ += start;
    if (node.kind != Kind::code_block) out_ += tag_of(node);
    append_attributes(out_, Syntax::html, node, text, document_.options.dialect);
    out_ += end;
  }

  void close(const Node& node) {
    out_ += '<';
    out_ += '/';
    out_ += tag_of(node);
    out_ += '>';
  }

  void write_capitalized(std::string_view word) {
    out_ += static_cast<char>(word.front() - 'a' + 'A');
    out_ += Span{1, size_of(word)}.of(word);
  }

  void start_line() {
    const std::string_view written = out_;
    if (!written.empty() && written.back() != '\n') out_ += '\n';
  }

  const Document& document_;
  InlineParser parser_;
  Buffer& out_;
};

}  // namespace

void append_html(Buffer& out, const Document& document) { HtmlWriter(out, document).write(); }

}  // namespace runglass::markdown
