#include "store/fields.hpp"

#include <bit>

#include "base/text.hpp"

namespace runglass {

const Json& Fields::read(const char* name, Json::Kind kind) {
  const Json& value = (*source_)[name];
  if (value.present() && kind != Json::Kind::absent && value.kind() != kind) fault_ = name;
  return value;
}

// A step of SplitMix64, after which every bit of the digest depends on every bit of the value.
void Fields::mix(std::uint64_t value) {
  std::uint64_t mixed = (*digest_ ^ value) + 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EBU;
  *digest_ = mixed ^ mixed >> 31U;
}

void Fields::operator()(const char* name, bool& value) {
  if (digest_ != nullptr) return mix(value ? 1 : 0);
  if (source_ != nullptr) {
    value = read(name, Json::Kind::boolean).is_true();
  } else {
    written_.set_if_true(name, value);
  }
}

void Fields::operator()(const char* name, std::uint32_t& value) {
  if (digest_ != nullptr) return mix(value);
  if (source_ != nullptr) {
    value = read(name, Json::Kind::number).count();
  } else if (value != 0) {
    written_.set_number(name, value);
  }
}

void Fields::operator()(const char* name, double& value, double usual) {
  if (digest_ != nullptr) return mix(std::bit_cast<std::uint64_t>(value));
  if (source_ != nullptr) {
    value = read(name, Json::Kind::number).number(usual);
  } else if (Json number = Json::of_number(value); value != usual && number.is_number()) {
    written_.set(name, number);
  }
}

void Fields::operator()(const char* name, std::string& value) {
  if (digest_ != nullptr) return mix(value.empty() ? 0 : hash_of(value));
  if (source_ != nullptr) {
    value = read(name, Json::Kind::string).string();
  } else {
    written_.set_if_any(name, value);
  }
}

void Fields::operator()(const char* name, Json& value, Json::Kind kind) {
  if (digest_ != nullptr) return mix(value.present() ? value.hash() : 0);
  if (source_ != nullptr) {
    value = read(name, kind);
  } else {
    written_.set(name, value);
  }
}

void Fields::append(const char* name, std::uint32_t value) {
  if (digest_ != nullptr) return mix(value);
  written_.ensure(name, Json::Kind::array).push(Json::of_number(value));
}

std::size_t Fields::choice(const char* name, std::size_t index, std::span<const char* const> names) {
  if (digest_ != nullptr) {
    mix(index);
    return index;
  }
  std::string word = names[index];
  (*this)(name, word);
  const std::size_t found = index_in(names, word);
  if (found < names.size()) return found;
  fault_ = name;
  return index;
}

}  // namespace runglass
