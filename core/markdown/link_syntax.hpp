#pragma once

#include <string>
#include <string_view>

#include "markdown/node.hpp"
#include "markdown/reader.hpp"

// What inline links and link definitions have in common. A read that fails leaves the position anywhere.
namespace runglass::markdown {

inline constexpr Offset label_size_max = 999;

// As written, with escapes and entities.
struct Target {
  Span url;
  Span title;
};

// [label]
bool read_label(Reader& reader, Span& label);
// (url "title")
bool read_inline_target(Reader& reader, Target& target);
// The rest of a definition after its colon, to the start of the next line.
bool read_defined_target(Reader& reader, Target& target);

// &name; or &#number;, whose meaning is appended.
bool read_entity(Reader& reader, std::string& out);
void append_unescaped(std::string& out, std::string_view text);

// The form in which labels are compared. It is empty for a blank label.
std::string normalized_label(std::string_view label);

// Whether it is more than a word, as the "Hello." of "[Agent]: Hello." and the "x" of "handlers[i](x)" are not.
bool looks_like_url(std::string_view target);

}  // namespace runglass::markdown
