#include "base/url_policy.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace runglass {
namespace {

constexpr ascii::Set kept_punctuation("/.:-_?=&#%~+,;@!$'()*");

// A browser skips controls and spaces at either end, and tabs and newlines anywhere.
std::string encoded(std::string_view url) {
  while (!url.empty() && ascii::is_control_or_space(url.front())) url.remove_prefix(1);
  while (!url.empty() && ascii::is_control_or_space(url.back())) url.remove_suffix(1);
  std::string text;
  bool in_address = false;  // The brackets round an IPv6 address must stay.
  for (const char c : url) {
    const bool opens_address = c == '[' && text.size() <= sizeof "https:/" && text.ends_with("//");
    if (ascii::is_alphanumeric(c) || kept_punctuation.has(c) || opens_address || (c == ']' && in_address)) {
      text += c;
      in_address = opens_address || (in_address && c != ']');
    } else if (!ascii::is_one_of(c, "\t\n\r")) {
      text += '%';
      for (const int shift : {4, 0}) text += "0123456789ABCDEF"[static_cast<unsigned char>(c) >> shift & 0xF];
    }
  }
  return text;
}

std::size_t scheme_size(const std::string& url) {
  if (!ascii::is_letter(url[0])) return 0;
  std::size_t size = 1;
  while (ascii::is_alphanumeric(url[size]) || ascii::is_one_of(url[size], "+-.")) ++size;
  return url[size] == ':' ? size + 1 : 0;
}

}  // namespace

std::optional<SafeUrl> SafeUrl::admit(std::string_view url) {
  // A file's own URL can be megabytes long, and need not be encoded to be refused.
  if (url.starts_with("data:")) return {};
  SafeUrl safe;
  safe.text_ = encoded(url);
  safe.scheme_size_ = scheme_size(safe.text_);
  const auto has = [&](const char* scheme) { return ascii::starts_ignoring_case(safe.text_, scheme); };
  safe.fetchable_ = safe.scheme_size_ == 0 || has("https:") || has("http:");
  if (!safe.fetchable_ && !has("mailto:") && !has("tel:")) return {};
  return safe;
}

std::string_view SafeUrl::host() const {
  if (!fetchable_ || (scheme_size_ == 0 && !text_.starts_with("//"))) return {};
  std::size_t begin = scheme_size_;
  while (text_[begin] == '/') ++begin;
  std::size_t end = begin;
  for (; end < text_.size() && !ascii::is_one_of(text_[end], "/?#"); ++end) {
    if (text_[end] == '@') begin = end + 1;
  }
  return {text_.data() + begin, end - begin};
}

bool SafeUrl::is_within(std::string_view origins) const {
  while (fetchable_ && !origins.empty()) {
    std::string_view origin = origins.substr(0, origins.find(' '));
    origins.remove_prefix(std::min(origin.size() + 1, origins.size()));
    if (origin.ends_with('/')) origin.remove_suffix(1);
    if (origin == "*" || (origin == "self" && scheme_size_ == 0 && !text_.starts_with("//"))) return true;
    const bool names_host = scheme_size_ > 0 && origin.size() > scheme_size_ + 2;
    if (names_host && ascii::starts_ignoring_case(text_, origin) &&
        (text_.size() == origin.size() || ascii::is_one_of(text_[origin.size()], "/?#"))) {
      return true;
    }
  }
  return false;
}

}  // namespace runglass
