#include "connection/http.hpp"

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

constexpr std::size_t quote_size_max = 300;
constexpr auto none = std::string_view::npos;

}  // namespace

bool is_stream_type(std::string_view content_type) {
  return content_type.find("event-stream") != none || content_type.find("ndjson") != none ||
         content_type.find("jsonl") != none;
}

Instant retry_time(const Json& headers, Instant now) {
  if (const Json wait = parse_json(headers.string("retry-after-ms")); wait.number(-1) >= 0) return now + wait.number();
  const std::string_view retry_after = headers.string("retry-after");
  if (const Json seconds = parse_json(retry_after); seconds.is_number()) return now + seconds.number() * 1000;
  // As in "Sun, 06 Nov 1994 08:49:37 GMT".
  if (retry_after.size() != 29) return 0;
  const std::size_t month =
      std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(retry_after.substr(8, 3)) / 3 + 1;
  const Instant date = parse_instant(concat({retry_after.substr(12, 4), month < 10 ? "-0" : "-", std::to_string(month),
                                             "-", retry_after.substr(5, 2), retry_after.substr(16, 9)}));
  return date == never ? 0 : date;
}

std::string_view trace_id_in(std::string_view traceparent) {
  if (traceparent.size() < 55 || traceparent[2] != '-' || traceparent[35] != '-') return {};
  const std::string_view id = traceparent.substr(3, 32);
  return id.find_first_not_of("0123456789abcdef") == none && id.find_first_not_of('0') != none ? id
                                                                                               : std::string_view();
}

bool is_old_data_stream(std::string_view body) {
  return body.size() > 2 && body.find_first_of("0123456789abcdefghijk") == 0 && body[1] == ':' &&
         body.find_first_of("\"[{") == 2;
}

bool is_about_signature(std::string_view body) {
  return (body.find("signature") != none && body.find("thinking") != none) || body.find("encrypted_content") != none;
}

std::string describe_body(std::string_view sentence, std::string_view body) {
  const std::size_t first = body.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == none) return concat({sentence, "."});
  if (body[first] == '<') return concat({sentence, ": it sent an HTML page."});
  const Json document = parse_json(body);
  const std::string text = utf8::repaired(body.substr(0, body.find_last_not_of(" \t\r\n") + 1));
  const std::string said = error_reason(document);
  return concat({sentence, ": ", utf8::prefix(said.empty() ? text : said, quote_size_max)});
}

}  // namespace runglass
