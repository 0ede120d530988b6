#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "wire/models/reading.hpp"

namespace runglass {

// Takes a leading `<think>` block out of the text, as reasoning. Anywhere else the tag is text.
class ThinkTags {
 public:
  void restart(bool starts_in_reasoning);
  // The server gives the reasoning apart, so the text does not start with it after all.
  void expect_answer() { starts_in_reasoning_ = false; }
  void add(std::string_view text, Prose& prose, EventSink& sink);
  // Gives up what was held back as the possible start of a tag.
  void flush(Prose& prose, EventSink& sink);

 private:
  enum class Stage : std::uint8_t { start, reasoning, answer };

  Stage stage_ = Stage::start;
  bool starts_in_reasoning_ = false;
  bool after_tag_ = false;  // Blank lines here only set the tag apart.
  std::string held_;
};

}  // namespace runglass
