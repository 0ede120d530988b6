#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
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

// Takes the next piece of a long text. A piece never ends inside a character.
using Drain = std::function<void(std::string_view piece)>;

// A string for text that is built from many small pieces. Emscripten's std::string is built for size, and makes a dozen
// calls for each append.
class Buffer {
 public:
  static constexpr std::size_t drained_size = 1U << 20U;

  Buffer() = default;
  // Hands its text to `drain`, if there is one, rather than grow past `drained_size`. It then holds only the rest.
  // The drain must outlive it.
  explicit Buffer(const Drain& drain) : drain_(drain ? &drain : nullptr) {}

  Buffer& operator+=(std::string_view text);
  Buffer& operator+=(const char* text);
  Buffer& operator+=(char c);
  void reserve(std::size_t capacity);
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  std::size_t size() const { return size_; }
  const char* data() const { return data_.get(); }
  char* end() { return data_.get() + size_; }
  operator std::string_view() const { return {data_.get(), size_}; }

 private:
  const Drain* drain_ = nullptr;
  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace runglass
