// JSON that is read in pieces ends as the value that it has when parsed whole. Other bytes need only be survived.
#include "base/partial_json.hpp"

#include <cstdint>
#include <cstdlib>

#include "base/json_parse.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace runglass;
  constexpr std::size_t depth = 32;
  if (size < 2) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::size_t piece = 1 + data[0] % 16;
  PartialJson partial;
  for (std::size_t start = 0; start < text.size(); start += piece) {
    if (!partial.append(text.substr(start, piece), depth)) return 0;
  }
  partial.finish();
  Json whole;
  const bool is_json = parse_json(text, whole, depth) == JsonParse::ok && !text.starts_with('\xEF');
  if (is_json && partial.value().dump() != whole.dump()) std::abort();
  return 0;
}
