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

  // Percent-encoded, so that it holds no space, control or backslash for a browser to read in its own way.
  const std::string& text() const { return text_; }

  // Whether it names something to fetch, as mailto and tel do not.
  bool is_fetchable() const { return fetchable_; }

  // The host and port that a browser would contact. Empty if that is the page's own, or none.
  std::string_view host() const;

  // `origins` is separated by spaces. Each is a scheme and host, "self" for relative URLs, or "*".
  bool is_within(std::string_view origins) const;

 private:
  SafeUrl() = default;

  std::string text_;
  std::size_t scheme_size_ = 0;  // With its colon.
  bool fetchable_ = true;
};

}  // namespace runglass
