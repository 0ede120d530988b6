#include "thread/attachments.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

// A browser names a file's type by its extension, and providers refuse one that is wrong. These are starts in base64.
constexpr const char* known_types[][2] = {
    {"iVBORw0K", "image/png"}, {"/9j/", "image/jpeg"}, {"R0lGOD", "image/gif"}, {"JVBERi0", "application/pdf"}};

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  std::uint32_t count = 0;
  for (const char c : text) {
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) continue;
    bits = bits << 6U | static_cast<std::uint32_t>(digit);
    if (count++ % 4 > 0) bytes += static_cast<char>(bits >> (8 - count * 2 % 8) % 8);
  }
  return bytes;
}

std::string from_percents(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto digit = [&](std::size_t at) {
    return at < text.size() ? digits.find(static_cast<char>(text[at] | ' ')) : 16;
  };
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '%' && digit(at + 1) < 16 && digit(at + 2) < 16;
    bytes += escaped ? static_cast<char>(digit(at + 1) * 16 + digit(at + 2)) : text[at];
    at += escaped ? 2 : 0;
  }
  return bytes;
}

bool is_listed(const Json& types, std::string_view type) {
  return !types.present() || std::ranges::any_of(types, [type](const Json& listed) {
    const std::string_view pattern = listed.string();
    return pattern.ends_with('*') ? type.starts_with(pattern.substr(0, pattern.find('*'))) : type == pattern;
  });
}

}  // namespace

Attachment::Attachment(const Config& config, const Json& fields)
    : url(fields.string("url")), filename(fields.string("filename")), content(inline_content(url)) {
  const std::string_view declared = fields.string("mediaType");
  media_type = declared.substr(0, declared.find(';'));
  if (filename.empty()) filename = "file";
  for (const auto& [start, type] : known_types) {
    if (content.starts_with(start)) media_type = type;
  }
  if (is_image() && content.starts_with("UklGR")) media_type = "image/webp";
  const bool listed = is_listed(config.file_types, media_type);
  if (!url.starts_with("data:")) {
    const bool fetched = listed || media_type == "image/*";
    form = fetched && !url.starts_with("blob:") ? Form::file : Form::link;
    return;
  }
  // Providers take few kinds of file, but any text.
  const bool is_drawing = media_type.find("svg") != std::string::npos;
  if ((!is_image() && media_type != "application/pdf") || is_drawing) {
    text = from_base64(content);
    const bool is_text = text.find('\0') == std::string::npos && utf8::repaired(text) == text;
    // A URL that is not in base64 spells its content out.
    if (content.empty()) text = utf8::repaired(from_percents(url.substr(url.find(',') + 1)));
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (is_text) form = Form::text;
  }
  if (form == Form::none && listed && !content.empty()) form = Form::file;
}

std::string Attachment::address() const {
  return content.empty() ? std::string(url) : concat({"data:", media_type, ";base64,", content});
}

bool refuses_files(State& state, const Json& files) {
  if (!state.config.file_types.present()) return false;
  for (const Json& fields : files) {
    const Attachment file(state.config, fields);
    if (file.form != Attachment::Form::none) continue;
    diagnose(state, "action_not_allowed",
             concat({file.filename, " (", file.media_type, ") is neither UTF-8 text nor of an accepted type."}));
    return true;
  }
  return false;
}

}  // namespace runglass
