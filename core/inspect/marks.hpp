#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace runglass {

// For each byte of a text, the byte to write over it. All secrets are marked before any is overwritten, because hiding
// one could wipe out the prefix by which another is recognised.
class Marks {
 public:
  explicit Marks(std::size_t size) : bytes_(size, '\0') {}

  // Gives zero for a byte that stays.
  char at(std::size_t index) const { return bytes_[index]; }
  void hide(std::size_t begin, std::size_t end, char with = '*') {
    bytes_.replace(begin, end - begin, end - begin, with);
  }
  // Copies the marks of one stretch to another.
  void repeat(std::size_t from, std::size_t size, std::size_t at) { bytes_.replace(at, size, bytes_, from, size); }

  // Adds the marks that were made for a part of the text. That part starts at `offset`.
  void take(const Marks& part, std::size_t offset) {
    for (std::size_t index = 0; index < part.bytes_.size(); ++index) {
      if (part.at(index) != 0) bytes_[offset + index] = part.at(index);
    }
  }

  std::string applied_to(std::string_view text) const {
    std::string masked(text);
    for (std::size_t index = 0; index < masked.size(); ++index) {
      if (at(index) != 0) masked[index] = at(index);
    }
    return masked;
  }

 private:
  std::string bytes_;
};

}  // namespace runglass
