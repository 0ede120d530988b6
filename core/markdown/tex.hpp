#pragma once

#include <string_view>

#include "markdown/reader.hpp"

// Tells TeX from the prices, variables and prose that share its signs.
namespace runglass::markdown {

// Whether it has a command, a power or a braced index, which prose and prices lack.
bool has_tex_syntax(std::string_view text);

// Whether it has words of a sentence, such as "5 and then", where a formula has symbols.
bool has_prose(std::string_view text);

// Gives the end of the braced name at `at` if it is that of a math environment, such as {align*}, or else 0.
Offset after_math_environment(Reader& reader, Offset at);

}  // namespace runglass::markdown
