#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "markdown/node.hpp"

// The element that stands for each node. HTML and patches both take it from here, so this is the whole list of
// tags and attributes that a text can produce.
namespace runglass::markdown {

enum class Syntax : std::uint8_t { html, json };

std::string_view tag_of(const Node& node);

// Writes ` name="value"` or `,"name","value"` for each attribute. `text` is what the node's spans refer to.
void append_attributes(Buffer& out, Syntax syntax, const Node& node, std::string_view text, Dialect dialect);

void append_html_text(Buffer& out, std::string_view text);
void append_number(Buffer& out, Offset number);

}  // namespace runglass::markdown
