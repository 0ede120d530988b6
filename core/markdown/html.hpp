#pragma once

#include "base/buffer.hpp"
#include "markdown/document.hpp"

namespace runglass::markdown {

// The document as it stands, laid out as in the examples of the CommonMark spec.
void append_html(Buffer& out, const Document& document);

}  // namespace runglass::markdown
