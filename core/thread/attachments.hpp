#pragma once

#include <string>
#include <string_view>

#include "thread/state.hpp"

// The form in which a model provider can take a file.
namespace runglass {

struct Attachment {
  enum class Form : std::uint8_t {
    file,
    text,
    link,  // It is elsewhere, and the provider would not fetch it.
    none
  };

  // `fields` are those of a file part, and must outlive this.
  Attachment(const Config& config, const Json& fields);

  bool is_image() const { return media_type.starts_with("image/"); }
  // With the true media type, for a file that is inline.
  std::string address() const;

  Form form = Form::none;
  std::string media_type;
  std::string_view url;
  std::string_view filename;
  std::string_view content;  // In base64. Empty for a file that is elsewhere.
  std::string text;
};

// Whether one of the files has no form, so that every request from then on would be refused. If so, it says which.
bool refuses_files(State& state, const Json& files);

}  // namespace runglass
