// Any bytes give the same events however they are cut into chunks.
#include "wire/framing.hpp"

#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/text.hpp"

namespace {

using namespace runglass;

std::string events_in(std::string_view bytes, std::size_t chunk_size) {
  Framer framer(1 << 20);
  Frame frame;
  std::string events;
  const auto note = [&] { events += concat({frame.name, "\r", frame.id, "\r", frame.data, "\r"}); };
  for (std::size_t start = 0; start < bytes.size(); start += chunk_size) {
    for (std::string_view chunk = bytes.substr(start, chunk_size); framer.next(chunk, frame);) note();
  }
  if (framer.finish(frame)) note();
  return events + framer.last_event_id();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (events_in(bytes, 1 + data[0] % 16) != events_in(bytes, size)) std::abort();
  return 0;
}
