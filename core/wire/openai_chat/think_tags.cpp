#include "wire/openai_chat/think_tags.hpp"

#include <algorithm>

namespace runglass {
namespace {

constexpr std::string_view opening = "<think>";
constexpr std::string_view closing = "</think>";
constexpr auto none = std::string_view::npos;

std::string_view without_leading_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

}  // namespace

void ThinkTags::restart(bool starts_in_reasoning) {
  stage_ = Stage::start;
  starts_in_reasoning_ = starts_in_reasoning;
  after_tag_ = false;
  held_.clear();
}

void ThinkTags::add(std::string_view text, Prose& prose, EventSink& sink) {
  if (stage_ == Stage::answer && !after_tag_) return prose.add(sink, PartKind::text, text);
  text = held_.append(text);
  if (stage_ == Stage::start) {
    const std::string_view first = without_leading_space(text);
    after_tag_ = first.starts_with(opening);
    if (!after_tag_ && opening.starts_with(first)) return;
    if (after_tag_) text = first.substr(opening.size());
    after_tag_ = after_tag_ || starts_in_reasoning_;
    stage_ = after_tag_ ? Stage::reasoning : Stage::answer;
  }
  if (after_tag_) text = without_leading_space(text);
  after_tag_ = after_tag_ && text.empty();
  if (stage_ == Stage::reasoning) {
    const std::size_t end = text.find(closing);
    const std::size_t last = text.rfind('<');
    const std::size_t held = last != none && closing.starts_with(text.substr(last)) ? last : text.size();
    prose.add(sink, PartKind::reasoning, text.substr(0, std::min(end, held)));
    if (end == none) {
      held_.erase(0, held_.size() - (text.size() - held));
      return;
    }
    stage_ = Stage::answer;
    text = without_leading_space(text.substr(end + closing.size()));
    after_tag_ = text.empty();
  }
  prose.add(sink, PartKind::text, text);
  held_.clear();
}

void ThinkTags::flush(Prose& prose, EventSink& sink) {
  prose.add(sink, stage_ == Stage::reasoning ? PartKind::reasoning : PartKind::text, held_);
  held_.clear();
}

}  // namespace runglass
