#include "trust/prose.hpp"

#include <algorithm>

#include "base/url_policy.hpp"
#include "base/utf8.hpp"
#include "trust/citations.hpp"
#include "trust/words.hpp"

namespace runglass::trust {
namespace {

using markdown::Kind;
using markdown::Node;
using markdown::Offset;

// Code, and a link that only names its source, must not end a sentence or count as its words. Each of their characters
// is replaced: code's by a digit, and a link's by a bracket, which the sentence before it takes in.
constexpr char code_mask = '0';
constexpr char source_link_mask = ')';

std::string_view without_fragment(std::string_view url) { return url.substr(0, url.find('#')); }

bool is_source(std::string_view url, const Json& sources) {
  return std::ranges::any_of(sources, [url](const Json& source) {
    const std::optional<SafeUrl> own = SafeUrl::admit(source.string("url"));
    return own && !own->text().empty() && without_fragment(own->text()) == without_fragment(url);
  });
}

class ProseReader {
 public:
  ProseReader(const markdown::Document& document, const markdown::Inlines& inlines, const Json& sources, Offset shown)
      : document_(document), inlines_(inlines), sources_(sources), shown_(shown) {}

  Prose read() {
    const auto outermost = std::ranges::count(inlines_.nodes, 0U, &Node::depth);
    prose_.is_all_bold = outermost == 1 && inlines_.nodes[0].kind == Kind::strong;
    for (const Node& node : inlines_.nodes) add(node);
    prose_.places.push_back({shown_, source_, false});
    return std::move(prose_);
  }

 private:
  void add(const Node& node) {
    if (node.depth <= mask_depth_) mask_ = 0;
    source_ = std::max(source_, document_.source_offset(node.source.begin));
    switch (node.kind) {
      case Kind::text: return add_text(node);
      case Kind::line_break: return add_unseen("\n");
      case Kind::math: return add_unseen({&code_mask, 1});
      case Kind::code: return mask(node, code_mask);
      case Kind::link: return add_link(node);
      case Kind::citation: return add_marker(node);
      // These add no prose of their own.
      case Kind::emphasis:
      case Kind::strong:
      case Kind::strike:
      case Kind::subscript:
      case Kind::superscript:
      case Kind::keyboard:
      case Kind::underline:
      case Kind::highlight:
      case Kind::checkbox:
      case Kind::image:
      // Blocks are never among a block's inlines.
      case Kind::root:
      case Kind::quote:
      case Kind::bullet_list:
      case Kind::number_list:
      case Kind::footnotes:
      case Kind::item:
      case Kind::details:
      case Kind::table:
      case Kind::table_head:
      case Kind::table_body:
      case Kind::row:
      case Kind::paragraph:
      case Kind::heading:
      case Kind::summary:
      case Kind::head_cell:
      case Kind::cell:
      case Kind::code_block:
      case Kind::rule:
      case Kind::alert_title:
      case Kind::dropped: return;
    }
  }

  void add_marker(const Node& node) {
    const std::vector<Binding> bindings = bind_marker(node.text.of(inlines_.text), sources_);
    if (std::ranges::any_of(bindings, [](const Binding& binding) { return binding.source.has_value(); })) cite();
    add_unseen("[0]");
  }

  void add_link(const Node& node) {
    if (node.number != 0) return mask(node, source_link_mask);
    if (!is_source(node.url.of(inlines_.text), sources_)) return;
    // "It rained. ([site](url))" cites the sentence before it, and so does "It rained. [1](url)".
    const std::string_view label = &node == &inlines_.nodes.back() ? "" : (&node + 1)->text.of(inlines_.text);
    const bool is_bracketed = prose_.text.ends_with('(');
    if (is_bracketed || label.find_first_not_of("[]0123456789") == std::string_view::npos) {
      mask(node, source_link_mask);
      return cite();
    }
    prose_.citations.push_back(markdown::size_of(prose_.text) + markdown::size_of(label));
  }

  void cite() { prose_.citations.push_back(markdown::size_of(prose_.text)); }

  void mask(const Node& node, char with) {
    if (mask_ != 0) return;
    mask_ = with;
    mask_depth_ = node.depth;
  }

  // Adds text for the sentence splitter that takes up no room on the screen.
  void add_unseen(std::string_view text) {
    prose_.text += text;
    prose_.places.insert(prose_.places.end(), text.size(), {shown_, source_, false});
  }

  void add_text(const Node& node) {
    const std::string_view text = node.text.of(inlines_.text);
    for (Offset at = 0; at < text.size();) {
      const utf8::Decoded next = utf8::decode(text.substr(at));
      const std::string_view character = text.substr(at, next.size);
      source_ = std::max(source_, document_.source_offset(std::min(node.source.begin + at, node.source.end)));
      prose_.text += mask_ == 0 ? character : std::string_view(&mask_, 1);
      prose_.places.resize(prose_.text.size(), {shown_, source_, mask_ == 0 && is_word_character(next.code_point)});
      shown_ += utf16_size(character);
      at += next.size;
    }
  }

  const markdown::Document& document_;
  const markdown::Inlines& inlines_;
  const Json& sources_;
  Prose prose_;
  Offset shown_;
  Offset source_ = 0;
  char mask_ = 0;
  Offset mask_depth_ = 0;
};

}  // namespace

Prose read_prose(const markdown::Document& document, const markdown::Inlines& inlines, const Json& sources,
                 Offset shown) {
  return ProseReader(document, inlines, sources, shown).read();
}

}  // namespace runglass::trust
