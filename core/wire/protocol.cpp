#include "wire/protocol.hpp"

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace runglass {

void EventSink::unknown(std::string_view type) {
  emit(Irregularity{Irregularity::Kind::note, "unknown_event", concat({"An unknown event was skipped: ", type})});
}

void EventSink::malformed(std::string_view type) {
  const std::string message = concat({"An event that could not be read was skipped: ", type});
  emit(Irregularity{Irregularity::Kind::lost_content, "malformed_event", message});
}

void EventSink::unknown_content(std::string_view kind) {
  emit(Irregularity{Irregularity::Kind::note, "unknown_content", concat({"Unknown content was skipped: ", kind})});
}

void EventSink::invalid(std::string_view type, const char* field) {
  emit(Irregularity{Irregularity::Kind::out_of_order, "malformed_event", concat({type, " has no valid ", field, "."})});
}

void EventSink::out_of_order(const char* what, std::string_view id) {
  emit(Irregularity{Irregularity::Kind::out_of_order, "out_of_order", concat({what, ": ", id})});
}

std::string path_segment(std::string_view text) {
  std::string segment = "/";
  for (const char c : text) {
    if (ascii::is_alphanumeric(c) || c == '-' || c == '_') {
      segment += c;
    } else {
      segment += '%';
      for (const unsigned shift : {4U, 0U})
        segment += "0123456789ABCDEF"[static_cast<unsigned char>(c) >> shift & 0xFU];
    }
  }
  return segment;
}

}  // namespace runglass
