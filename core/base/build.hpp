#pragma once

#include <string_view>

// A page speaks one protocol, so there is also a small build of the core for each, with no stored threads.
// core/CMakeLists.txt names the files that may include this one, and compiles them once for each build.
#ifndef RUNGLASS_ONLY_PROTOCOL
#define RUNGLASS_ONLY_PROTOCOL ""
#endif
// Only a server leads threads for devices, so the builds for pages leave that out.
#ifndef RUNGLASS_SERVES
#define RUNGLASS_SERVES true
#endif

namespace runglass::build {

constexpr std::string_view only_protocol = RUNGLASS_ONLY_PROTOCOL;
constexpr bool has_everything = only_protocol.empty();
constexpr bool serves_devices = RUNGLASS_SERVES;

}  // namespace runglass::build
