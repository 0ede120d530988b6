#include "base/url_policy.hpp"

namespace runglass {
namespace {

// Empty for a relative URL. A browser skips leading controls and spaces, and tabs and newlines anywhere.
std::string scheme_of(std::string_view url) {
  std::string scheme;
  for (const char c : url) {
    const char lower = static_cast<char>(c | 0x20);
    if (c == ':') return scheme;
    if (c == '\t' || c == '\n' || c == '\r' || (scheme.empty() && static_cast<unsigned char>(c) <= ' ')) continue;
    if (lower >= 'a' && lower <= 'z') {
      scheme += lower;
    } else if (!scheme.empty() && ((c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.')) {
      scheme += c;
    } else {
      break;
    }
  }
  return {};
}

}  // namespace

std::optional<SafeUrl> SafeUrl::admit(std::string_view url) {
  const std::string scheme = scheme_of(url);
  if (!scheme.empty() && scheme != "http" && scheme != "https" && scheme != "mailto" && scheme != "tel") return {};
  SafeUrl safe;
  safe.text_ = url;
  return safe;
}

}  // namespace runglass
