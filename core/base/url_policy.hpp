#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runglass {

// A URL that may be a link: http, https, mailto, tel or relative, judged as a browser would read it.
class SafeUrl {
 public:
  // Takes the URL with entities and backslash escapes already decoded.
  static std::optional<SafeUrl> admit(std::string_view url);

  const std::string& text() const { return text_; }

 private:
  SafeUrl() = default;

  std::string text_;
};

}  // namespace runglass
