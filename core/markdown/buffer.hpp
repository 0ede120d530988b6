#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace runglass::markdown {

// A string for the hottest appends. The wasm's std::string is built for size, and makes a dozen calls for each.
class Buffer {
 public:
  Buffer& operator+=(std::string_view text);
  Buffer& operator+=(const char* text);
  Buffer& operator+=(char c);
  void reserve(std::size_t capacity);
  void clear() { size_ = 0; }

  // Puts a NUL after the text, which does not count as part of it.
  std::string_view terminated();

  char* end() { return data_.get() + size_; }
  operator std::string_view() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace runglass::markdown
