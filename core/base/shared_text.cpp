#include "base/shared_text.hpp"

#include <utility>

#include "base/buffer.hpp"
#include "base/text.hpp"

namespace runglass {

void SharedText::assign(std::string_view text) {
  if (text.size() < long_size) {
    short_size_ = text.size();
    if (short_.size() < short_size_) short_.resize(short_size_);
    copy_bytes(text, short_.data());
    long_.reset();
  } else {
    long_ = std::make_shared<Long>(Long{std::string(text)});
    short_.clear();
  }
}

void SharedText::append(std::string_view text) {
  if (!long_) {
    short_.resize(short_view().size());
    short_size_ = (short_ += text).size();
    if (short_.size() >= long_size) long_ = std::make_shared<Long>(Long{std::exchange(short_, {})});
    return;
  }
  if (long_.use_count() > 1) long_ = std::make_shared<Long>(*long_);
  long_->text += text;
  long_->hash = 0;
}

std::uint64_t SharedText::hash() const {
  if (!long_) return hash_of(short_view());
  if (long_->hash == 0) long_->hash = hash_of(long_->text);
  return long_->hash;
}

}  // namespace runglass
