#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace runglass {

// A string whose copies share their bytes once it is long. A screenshot is then held once, though it appears in a
// part, in the fields that go back to the server, in a request and in a stored entry.
class SharedText {
 public:
  static constexpr std::size_t long_size = 1024;

  SharedText() = default;
  explicit SharedText(std::string_view text) { assign(text); }

  std::string_view view() const { return long_ ? long_->text : short_view(); }
  // The text must not be a part of this one.
  void assign(std::string_view text);
  void append(std::string_view text);
  // A long text is hashed only once, however many copies ask.
  std::uint64_t hash() const;

 private:
  struct Long {
    std::string text;
    std::uint64_t hash = 0;  // 0 until it is first asked for.
  };

  // A move empties `short_` and leaves `short_size_`, so the lesser of the two counts.
  std::string_view short_view() const { return {short_.data(), std::min(short_size_, short_.size())}; }

  // A short text is the start of this string. The next delta of a stream overwrites the last one here, and changing a
  // string's size for each would take a dozen calls in the wasm.
  std::string short_;
  std::size_t short_size_ = 0;
  std::shared_ptr<Long> long_;
};

}  // namespace runglass
