#include "markdown/markup.hpp"

#include <iterator>

#include "base/ascii.hpp"
#include "base/json.hpp"

namespace runglass::markdown {
namespace {

// In the order of Kind.
constexpr std::string_view tags[] = {
    "",  "blockquote", "ul",  "ol",  "ol",  "li",   "details", "table", "thead", "tbody",  "tr",   "p",
    "h", "summary",    "th",  "td",  "pre", "hr",   "p",       "",      "em",    "strong", "del",  "code",
    "a", "sub",        "sup", "kbd", "u",   "mark", "#text",   "br",    "input", "img",    "span", "span"};
static_assert(std::size(tags) == static_cast<std::size_t>(Kind::citation) + 1);

constexpr ascii::Set html_specials("&<>\"");
constexpr const char* alignments[] = {"", "left", "right", "center"};

class Attributes {
 public:
  Attributes(Buffer& out, Syntax syntax) : out_(out), syntax_(syntax) {}

  // The name and the prefix need no escaping.
  void add(const char* name, const char* prefix, std::string_view rest = {}) {
    const bool is_json = syntax_ == Syntax::json;
    out_ += is_json ? ",\"" : " ";
    out_ += name;
    out_ += is_json ? "\",\"" : "=\"";
    out_ += prefix;
    (is_json ? append_json_text : append_html_text)(out_, rest);
    out_ += '"';
  }

  void add(const char* name, const char* prefix, Offset number) {
    Buffer digits;
    append_number(digits, number);
    add(name, prefix, digits);
  }

  void add_if_any(const char* name, std::string_view value) {
    if (!value.empty()) add(name, "", value);
  }

 private:
  Buffer& out_;
  Syntax syntax_;
};

void add_link(Attributes& attributes, const Node& node, std::string_view text, bool shows_host) {
  if (node.pending) return;
  if (node.number != 0) return attributes.add("href", "#rg-note-", node.number);
  attributes.add("href", "", node.url.of(text));
  attributes.add_if_any("title", node.title.of(text));
  attributes.add("rel", "noopener noreferrer");
  if (shows_host) attributes.add_if_any("data-host", node.host.of(text));
}

}  // namespace

std::string_view tag_of(const Node& node) {
  if (node.kind == Kind::heading) return {&"  h1h2h3h4h5h6"[std::size_t{2} * node.number], 2};
  return tags[static_cast<std::size_t>(node.kind)];
}

void append_attributes(Buffer& out, Syntax syntax, const Node& node, std::string_view text, Dialect dialect) {
  Attributes attributes(out, syntax);
  const bool is_patch = syntax == Syntax::json;
  if (node.turns) attributes.add("dir", node.direction == Direction::right_to_left ? "rtl" : "ltr");
  // HTML shows that a list is tight by leaving out its paragraphs. A view keeps them, as the list may turn loose.
  if (node.loose && is_patch) attributes.add("data-loose", "");
  switch (node.kind) {
    case Kind::quote:
      if (!node.title.empty()) attributes.add("class", "alert alert-", node.title.of(text));
      return;
    case Kind::alert_title: return attributes.add("class", "alert-title");
    case Kind::footnotes: attributes.add("class", "footnotes"); [[fallthrough]];
    case Kind::number_list:
      if (node.number != 1) attributes.add("start", "", node.number);
      return;
    case Kind::item:
      if (node.number != 0) attributes.add(is_patch ? "data-id" : "id", "rg-note-", node.number);
      return;
    case Kind::head_cell:
    case Kind::cell:
      if (node.number != 0) attributes.add("align", alignments[node.number]);
      return;
    case Kind::code_block:
      if (!node.title.empty()) attributes.add("class", "language-", node.title.of(text));
      return;
    case Kind::link: return add_link(attributes, node, text, is_patch || dialect == Dialect::chat);
    case Kind::image:
      attributes.add(node.blocked ? "data-src" : "src", "", node.url.of(text));
      attributes.add("alt", "", node.text.of(text));
      attributes.add_if_any("title", node.title.of(text));
      if (is_patch) attributes.add_if_any("data-host", node.host.of(text));
      return;
    case Kind::checkbox:
      if (node.checked) attributes.add("checked", "");
      attributes.add("disabled", "");
      return attributes.add("type", "checkbox");
    case Kind::math:
      if (node.pending && is_patch) attributes.add("data-pending", "");
      return attributes.add("class", node.display ? "math math-display" : "math");
    case Kind::citation: return attributes.add("class", "citation");
    case Kind::root:
    case Kind::bullet_list:
    case Kind::details:
    case Kind::table:
    case Kind::table_head:
    case Kind::table_body:
    case Kind::row:
    case Kind::paragraph:
    case Kind::heading:
    case Kind::summary:
    case Kind::rule:
    case Kind::dropped:
    case Kind::emphasis:
    case Kind::strong:
    case Kind::strike:
    case Kind::code:
    case Kind::subscript:
    case Kind::superscript:
    case Kind::keyboard:
    case Kind::underline:
    case Kind::highlight:
    case Kind::text:
    case Kind::line_break: return;
  }
}

void append_html_text(Buffer& out, std::string_view text) {
  for (Span plain; true; plain.begin = plain.end + 1) {
    plain.end = html_specials.find_in(text, plain.begin);
    out += plain.of(text);
    if (plain.end == text.size()) return;
    const char c = text[plain.end];
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;";
  }
}

void append_number(Buffer& out, Offset number) {
  if (number >= 10) append_number(out, number / 10);
  out += static_cast<char>('0' + number % 10);
}

}  // namespace runglass::markdown
