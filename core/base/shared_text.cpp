#include "base/shared_text.hpp"

#include <utility>

#include "base/buffer.hpp"
#include "base/text.hpp"

namespace runglass {

void SharedText::assign(std::string_view text) {
  if (text.size() < long_size) {
    // The next delta of a stream overwrites the last one here, and `assign` makes a dozen calls in the wasm.
    if (short_.size() != text.size()) short_.resize(text.size());
    copy_bytes(text, short_.data());
    long_.reset();
  } else {
    long_ = std::make_shared<Long>(Long{std::string(text)});
    short_.clear();
  }
}

void SharedText::append(std::string_view text) {
  if (!long_) {
    short_ += text;
    if (short_.size() >= long_size) long_ = std::make_shared<Long>(Long{std::exchange(short_, {})});
    return;
  }
  if (long_.use_count() > 1) long_ = std::make_shared<Long>(*long_);
  long_->text += text;
  long_->hash = 0;
}

std::uint64_t SharedText::hash() const {
  if (!long_) return hash_of(short_);
  if (long_->hash == 0) long_->hash = hash_of(long_->text);
  return long_->hash;
}

}  // namespace runglass
