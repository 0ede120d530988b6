#include "markdown/inline_parser.hpp"

#include <algorithm>

#include "base/url_policy.hpp"
#include "base/utf8.hpp"
#include "markdown/markup.hpp"

namespace runglass::markdown {
namespace {

using Role = Mark::Role;

constexpr Offset opened_nothing = ~Offset{0};
constexpr Offset opened_as_text = opened_nothing - 1;

// An email address becomes a link only when its @ arrives, so a checkpoint stays this far from the end of the text.
constexpr Offset unsettled_min = 72;

// Such an image makes no request. SVG is left out, because it runs script when it is opened in a tab of its own.
bool is_embedded_image(std::string_view url) {
  Reader reader{url};
  const Offset type = reader.after_word(0, "data:image/");
  for (const char* name : {"png;", "jpeg;", "jpg;", "gif;", "webp;", "avif;", "bmp;"}) {
    if (type != 0 && reader.after_word(type, name) != 0) return true;
  }
  return false;
}

}  // namespace

const Inlines& InlineParser::parse(Offset block, Offset from) {
  const Node& leaf = document_.blocks[block];
  const bool finished = block != document_.open_leaf;
  const std::string_view all = document_.text;
  Span span{leaf.text.begin, leaf.text.end - (finished ? 0 : document_.held)};
  while (!span.empty() && ascii::is_space(all[span.begin])) ++span.begin;
  // A space at the end of growing text stays for the scanner, as it settles the marker before it.
  Offset shown_end = span.end;
  while (shown_end > span.begin && ascii::is_space(all[shown_end - 1])) --shown_end;
  if (finished) span.end = shown_end;
  base_ = span.begin;
  source_ = span.of(all);

  result_.nodes.clear();
  result_.text.clear();
  result_.checkpoint = {};
  if (leaf.task && from == 0) {
    add_node(Kind::checkbox, {}).checked = leaf.checked;
    add_text(" ", {});
  }

  Offset position = std::min(from, size_of(source_));
  scanner_.scan(source_, position, finished);
  const Offset end = std::max(position, std::min(scanner_.end(), shown_end - base_));
  settled_end_ = finished ? 0 : std::min(scanner_.first_pending(), end - std::min(end, unsettled_min));
  for (const Mark& mark : scanner_.marks()) {
    if (mark.at.begin >= end) break;
    if (mark.role == Role::literal) continue;
    add_plain({position, mark.at.begin});
    apply(mark);
    position = mark.at.end;
  }
  if (position < end) add_plain({position, end});
  while (!open_.empty()) close_innermost(end);
  result_.held = leaf.text.end - base_ - end;
  result_.missed_definition = scanner_.missed_definition();
  return result_;
}

void InlineParser::add_plain(Span plain) {
  if (!plain.empty()) add_text(plain.of(source_), plain);
  if (!open_.empty() || plain.begin >= settled_end_) return;
  Offset cut = std::min(plain.end, settled_end_);
  // A checkpoint must not split a character, or a short run of one marker, whose length decides what it means.
  const Offset floor = std::max(plain.begin, cut - std::min<Offset>(cut, 8));
  while (cut > floor && source_[cut - 1] == source_[cut]) --cut;
  while (cut > plain.begin && utf8::is_continuation(source_[cut])) --cut;
  if (cut == plain.begin && !plain.empty()) return;
  const Offset last_size = ends_with_text() ? result_.nodes.back().text.size() - (plain.end - cut) : 0;
  result_.checkpoint = {cut, static_cast<Offset>(result_.nodes.size()), last_size};
}

void InlineParser::apply(const Mark& mark) {
  const std::string_view written = mark.at.of(source_);
  switch (mark.role) {
    case Role::literal: return;
    case Role::open: return open(mark);
    case Role::close: return close(mark);
    case Role::escape: return add_text(unescaped(written), mark.at);
    case Role::control:
      if (!mark.inside.empty()) add_text(unescaped(mark.inside.of(source_)), mark.at);
      return;
    case Role::newline: return add_text("\n", mark.at);
    case Role::line_break: return add_break(mark);
    case Role::code: return add_code(mark);
    case Role::math:
    case Role::display_math: return add_math(mark);
    case Role::url:
    case Role::www:
    case Role::email: return add_autolink(mark);
    case Role::footnote:
    case Role::citation:
      if (link_level_ + image_level_ != 0) return add_text(written, mark.at);
      if (mark.role == Role::footnote) return add_footnote(mark);
      add_node(Kind::citation, mark.at).text = store(written);
  }
}

void InlineParser::open(const Mark& mark) {
  const bool is_link = mark.kind == Kind::link;
  if (image_level_ != 0 || (is_link && link_level_ != 0)) return open_.push_back(opened_nothing);
  if (depth_ >= document_.options.depth_max) {
    add_text(mark.at.of(source_), mark.at);
    return open_.push_back(opened_as_text);
  }
  Node node;
  node.kind = mark.kind;
  node.pending = mark.pending;
  if (mark.kind == Kind::image || (is_link && !mark.pending)) {
    if (!admit_url(node, unescaped(mark.target.url.of(document_.text)))) return open_.push_back(opened_nothing);
    node.title = store(unescaped(mark.target.title.of(document_.text)));
  }
  open_.push_back(static_cast<Offset>(result_.nodes.size()));
  add_node(node, mark.at);
  ++depth_;
  if (is_link) link_level_ = static_cast<Offset>(open_.size());
  if (mark.kind == Kind::image) image_level_ = static_cast<Offset>(open_.size());
}

void InlineParser::close(const Mark& mark) {
  if (open_.empty()) return;
  if (open_.back() == opened_as_text) add_text(mark.at.of(source_), mark.at);
  close_innermost(mark.at.end);
}

void InlineParser::close_innermost(Offset source_end) {
  if (open_.size() == link_level_) link_level_ = 0;
  if (open_.size() == image_level_) image_level_ = 0;
  if (open_.back() < opened_as_text) {
    result_.nodes[open_.back()].source.end = base_ + source_end;
    --depth_;
  }
  open_.pop_back();
}

void InlineParser::add_code(const Mark& mark) {
  Span inside = mark.inside;
  const auto is_padding = [&](Offset index) { return source_[index] == ' ' || source_[index] == '\n'; };
  Offset first_solid = inside.begin;
  while (first_solid < inside.end && is_padding(first_solid)) ++first_solid;
  if (first_solid > inside.begin && first_solid < inside.end && is_padding(inside.end - 1)) {
    inside = {inside.begin + 1, inside.end - 1};
  }
  const bool is_node = image_level_ == 0;
  if (is_node) add_node(Kind::code, mark.at);
  depth_ += is_node ? 1 : 0;
  if (!inside.empty()) add_text(inside.of(source_), inside);
  std::replace(result_.text.end() - inside.size(), result_.text.end(), '\n', ' ');
  depth_ -= is_node ? 1 : 0;
}

void InlineParser::add_autolink(const Mark& mark) {
  const std::string_view address = mark.inside.of(source_);
  Node link;
  link.kind = Kind::link;
  link.pending = mark.pending;
  std::string url = mark.role == Role::www ? "http://" : mark.role == Role::email ? "mailto:" : "";
  url += address;
  const bool is_node = link_level_ + image_level_ == 0 && (link.pending || admit_url(link, url));
  if (is_node) add_node(link, mark.at);
  depth_ += is_node ? 1 : 0;
  add_text(address, mark.inside);
  depth_ -= is_node ? 1 : 0;
}

void InlineParser::add_footnote(const Mark& mark) {
  Buffer digits;
  append_number(digits, mark.number);
  add_node(Kind::superscript, mark.at);
  ++depth_;
  add_node(Kind::link, mark.at).number = mark.number;
  ++depth_;
  add_text(digits, mark.at);
  depth_ -= 2;
}

void InlineParser::add_math(const Mark& mark) {
  if (image_level_ != 0) return add_text(mark.inside.of(source_), mark.inside);
  Node& math = add_node(Kind::math, mark.at);
  math.text = store(mark.inside.of(source_));
  math.display = mark.role == Role::display_math;
  math.pending = mark.pending;
}

void InlineParser::add_break(const Mark& mark) {
  if (image_level_ != 0) return add_text("\n", mark.at);
  add_node(Kind::line_break, mark.at);
}

Node& InlineParser::add_node(Kind kind, Span source) {
  Node node;
  node.kind = kind;
  return add_node(node, source);
}

Node& InlineParser::add_node(const Node& model, Span source) {
  Node& node = result_.nodes.emplace_back(model);
  node.depth = depth_;
  node.text = {size_of(result_.text), size_of(result_.text)};
  node.source = {base_ + source.begin, base_ + source.end};
  return node;
}

void InlineParser::add_text(std::string_view text, Span source) {
  Node& node = image_level_ != 0 || ends_with_text() ? result_.nodes.back() : add_node(Kind::text, source);
  result_.text += text;
  node.text.end = size_of(result_.text);
  node.source.end = base_ + source.end;
}

Span InlineParser::store(std::string_view text) {
  const Offset begin = size_of(result_.text);
  result_.text += text;
  return {begin, size_of(result_.text)};
}

bool InlineParser::admit_url(Node& node, std::string_view written) {
  if (node.kind == Kind::image && document_.options.is_chat() && is_embedded_image(written)) {
    node.url = store(written);
    return true;
  }
  const std::optional<SafeUrl> url = SafeUrl::admit(written);
  if (!url || (node.kind == Kind::image && !url->is_fetchable())) return false;
  node.url = store(url->text());
  node.host = store(url->host());
  node.blocked = node.kind == Kind::image && !url->is_within(document_.options.image_origins);
  return true;
}

std::string_view InlineParser::unescaped(std::string_view text) {
  if (text.find_first_of("\\&") == std::string_view::npos) return text;
  scratch_.clear();
  append_unescaped(scratch_, text);
  return scratch_;
}

bool InlineParser::ends_with_text() const {
  return !result_.nodes.empty() && result_.nodes.back().kind == Kind::text && result_.nodes.back().depth == depth_;
}

}  // namespace runglass::markdown
