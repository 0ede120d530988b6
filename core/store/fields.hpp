#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/json.hpp"

namespace runglass {

// Moves values into a stored record or out of one, so that one list of fields serves both ways.
// A value that is empty, false or zero is left out.
class Fields {
 public:
  // For saving: each call adds a value to `written()`.
  Fields() = default;
  // For loading: each call sets its value from `source`.
  explicit Fields(const Json& source) : source_(&source) {}
  // For finding out whether a record has changed, at a fraction of the cost of writing it: each call changes `digest`.
  explicit Fields(std::uint64_t& digest) : digest_(&digest) {}

  void operator()(const char* name, bool& value);
  void operator()(const char* name, std::uint32_t& value);
  void operator()(const char* name, double& value, double usual = 0);
  void operator()(const char* name, std::string& value);
  // With a `kind`, a stored value of any other kind is a fault.
  void operator()(const char* name, Json& value, Json::Kind kind = Json::Kind::absent);
  // An enumerator is stored as its name.
  template <typename Enum, std::size_t size>
  void operator()(const char* name, Enum& value, const char* const (&names)[size]) {
    value = static_cast<Enum>(choice(name, static_cast<std::size_t>(value), names));
  }

  // Not for loading: adds a number to a list.
  void append(const char* name, std::uint32_t value);

  Json& written() { return written_; }
  // The name of a stored field whose value is not valid, or null.
  const char* fault() const { return fault_; }

 private:
  std::size_t choice(const char* name, std::size_t index, std::span<const char* const> names);
  const Json& read(const char* name, Json::Kind kind);
  void mix(std::uint64_t value);

  const Json* source_ = nullptr;
  std::uint64_t* digest_ = nullptr;
  Json written_;
  const char* fault_ = nullptr;
};

}  // namespace runglass
