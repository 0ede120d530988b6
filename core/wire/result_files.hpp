#pragma once

#include "base/json.hpp"

namespace runglass {

// Takes the inline images and other files out of a tool's output, since as base64 text they cost a model dearly and
// show it nothing. Gives a list of strings, for the text, and of file parts' fields. Absent if the output holds no
// file.
Json split_files_from(const Json& output);

}  // namespace runglass
