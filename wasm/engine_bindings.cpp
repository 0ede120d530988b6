#include <emscripten/bind.h>

#include "base/url_policy.hpp"

namespace {

bool is_safe_url(const std::string& url) { return runglass::SafeUrl::admit(url).has_value(); }

}  // namespace

EMSCRIPTEN_BINDINGS(engine) { emscripten::function("isSafeUrl", &is_safe_url); }
