#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/time.hpp"

// Reading what an HTTP response says besides its events.
namespace runglass {

constexpr bool is_success(std::uint32_t status) { return status >= 200 && status < 300; }
// Whether the same request may well succeed later.
constexpr bool is_transient(std::uint32_t status) {
  return status >= 500 || status == 408 || status == 409 || status == 425 || status == 429;
}

// Whether the request was turned away before it had any effect. A proxy may give any other status after passing it on.
constexpr bool is_refusal(std::uint32_t status) { return status >= 400 && status < 499 && status != 408; }

bool is_stream_type(std::string_view content_type);
// When the server will take another request, by `retry-after-ms`, or `Retry-After` in seconds or as a date. Else 0.
Instant retry_time(const Json& headers, Instant now);
// From a W3C `traceparent`. Empty if that is not valid.
std::string_view trace_id_in(std::string_view traceparent);
// Whether the body is in the format of AI SDK 4 and earlier, with lines such as `0:"Hello"`.
bool is_old_data_stream(std::string_view body);
// Whether a provider's error is about reasoning that it had signed or encrypted.
bool is_about_signature(std::string_view body);
// An error message: `sentence`, followed by what the body says went wrong. An HTML page is mentioned, but never quoted.
std::string describe_body(std::string_view sentence, std::string_view body);

}  // namespace runglass
