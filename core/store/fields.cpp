#include "store/fields.hpp"

#include "base/text.hpp"

namespace runglass {

const Json& Fields::read(const char* name, Json::Kind kind) {
  const Json& value = (*source_)[name];
  if (value.present() && kind != Json::Kind::absent && value.kind() != kind) fault_ = name;
  return value;
}

void Fields::operator()(const char* name, bool& value) {
  if (source_ != nullptr) {
    value = read(name, Json::Kind::boolean).is_true();
  } else {
    written_.set_if_true(name, value);
  }
}

void Fields::operator()(const char* name, std::uint32_t& value) {
  if (source_ != nullptr) {
    value = read(name, Json::Kind::number).count();
  } else if (value != 0) {
    written_.set_number(name, value);
  }
}

void Fields::operator()(const char* name, double& value, double usual) {
  if (source_ != nullptr) {
    value = read(name, Json::Kind::number).number(usual);
  } else if (Json number = Json::of_number(value); value != usual && number.is_number()) {
    written_.set(name, number);
  }
}

void Fields::operator()(const char* name, std::string& value) {
  if (source_ != nullptr) {
    value = read(name, Json::Kind::string).string();
  } else {
    written_.set_if_any(name, value);
  }
}

void Fields::operator()(const char* name, Json& value, Json::Kind kind) {
  if (source_ != nullptr) {
    value = read(name, kind);
  } else {
    written_.set(name, value);
  }
}

std::size_t Fields::choice(const char* name, std::size_t index, std::span<const char* const> names) {
  std::string word = names[index];
  (*this)(name, word);
  const std::size_t found = index_in(names, word);
  if (found < names.size()) return found;
  fault_ = name;
  return index;
}

}  // namespace runglass
