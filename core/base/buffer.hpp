#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace runglass {

// Wasm's memory.copy is slow to start, so short texts go a word or a byte at a time.
inline void copy_bytes(std::string_view text, char* to) {
  constexpr std::size_t word = 8;
  const std::size_t size = text.size();
  if (size < word) {
    for (const char c : text) *to++ = c;
  } else if (size < 32 * word) {
    for (std::size_t at = 0; at < size - word; at += word) std::memcpy(to + at, text.data() + at, word);
    std::memcpy(to + size - word, text.data() + size - word, word);
  } else {
    std::memcpy(to, text.data(), size);
  }
}

// A string for the hottest appends. The wasm's std::string is built for size, and makes a dozen calls for each.
class Buffer {
 public:
  Buffer& operator+=(std::string_view text);
  Buffer& operator+=(const char* text);
  Buffer& operator+=(char c);
  void reserve(std::size_t capacity);
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  // Puts a NUL after the text, which does not count as part of it.
  std::string_view terminated();

  std::size_t size() const { return size_; }
  const char* data() const { return data_.get(); }
  char* end() { return data_.get() + size_; }
  operator std::string_view() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace runglass
