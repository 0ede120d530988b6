#include "wire/protocol.hpp"

#include "base/text.hpp"

namespace runglass {

void EventSink::unknown(std::string_view type) {
  emit(Irregularity{Irregularity::Kind::note, "unknown_event", concat({"An unknown event was skipped: ", type})});
}

void EventSink::malformed(std::string_view type) {
  const std::string message = concat({"An event that could not be read was skipped: ", type});
  emit(Irregularity{Irregularity::Kind::lost_content, "malformed_event", message});
}

void EventSink::out_of_order(const char* what, std::string_view id) {
  emit(Irregularity{Irregularity::Kind::out_of_order, "out_of_order", concat({what, ": ", id})});
}

}  // namespace runglass
