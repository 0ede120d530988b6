#pragma once

#include <string>

#include "markdown/document.hpp"

namespace runglass::markdown {

// The document as it stands, laid out as in the examples of the CommonMark spec.
std::string to_html(const Document& document);

}  // namespace runglass::markdown
