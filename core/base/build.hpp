#pragma once

#include <string_view>

// A page speaks one protocol, so wasm/CMakeLists.txt also links a small module for each. It compiles the files that
// include this one again for it.
#ifndef RUNGLASS_ONLY_PROTOCOL
#define RUNGLASS_ONLY_PROTOCOL ""
#endif

namespace runglass::build {

constexpr std::string_view only_protocol = RUNGLASS_ONLY_PROTOCOL;
constexpr bool has_everything = only_protocol.empty();

}  // namespace runglass::build
