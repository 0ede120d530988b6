#pragma once

#include <cstdint>
#include <string_view>

#include "base/json.hpp"

namespace runglass::trust {

// Reads the objects of a JSON Lines file, or of one of the server kit's logs, where a separator comes before each.
// A line that is not an object is noted as a fault and passed over.
class JsonLines {
 public:
  explicit JsonLines(std::string_view text) : rest_(text) {}

  // Gives null at the end. The record lasts until the next call.
  const Json* next();
  // Notes a fault in the record that `next` gave.
  void refuse(std::string_view message);
  // The `count` of faults, and the `first` few with their `line` and `message`.
  Json faults() const;

 private:
  std::string_view rest_;
  std::uint32_t line_ = 0;
  std::uint32_t lines_ended_ = 0;
  Json record_;
  std::uint32_t fault_count_ = 0;
  Json first_faults_ = Json::array();
};

}  // namespace runglass::trust
