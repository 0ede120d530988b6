#include "base/buffer.hpp"

#include <cstring>
#include <utility>

namespace runglass {

namespace {

constexpr std::size_t spare = 64;

}  // namespace

Buffer& Buffer::operator+=(std::string_view text) {
  if (size_ + text.size() > capacity_) {
    if (drain_ != nullptr && size_ + text.size() > drained_size) {
      (*drain_)({data_.get(), std::exchange(size_, 0)});
      if (text.size() > drained_size) {
        (*drain_)(text);
        return *this;
      }
    }
    reserve(2 * size_ + text.size() + spare);
  }
  copy_bytes(text, end());
  size_ += text.size();
  return *this;
}

Buffer& Buffer::operator+=(const char* text) {
  for (; *text != 0; ++text) *this += *text;
  return *this;
}

Buffer& Buffer::operator+=(char c) {
  if (size_ == capacity_) reserve(2 * size_ + spare);
  data_[size_++] = c;
  return *this;
}

void Buffer::reserve(std::size_t capacity) {
  if (capacity <= capacity_) return;
  const auto old = std::exchange(data_, std::unique_ptr<char[]>(new char[capacity]));
  if (size_ > 0) std::memcpy(data_.get(), old.get(), size_);
  capacity_ = capacity;
}

}  // namespace runglass
