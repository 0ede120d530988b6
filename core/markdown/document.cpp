#include "markdown/document.hpp"

#include <algorithm>

#include "markdown/characters.hpp"

namespace runglass::markdown {

Offset Document::add_block(Kind kind, Offset parent, Offset source_begin) {
  const Offset depth = blocks[parent].depth + 1;
  sentence_ = {};
  Node& block = blocks.emplace_back();
  block.kind = kind;
  block.depth = depth;
  block.parent = parent;
  block.text = {size_of(text), size_of(text)};
  block.source = {source_begin, source_begin};
  return static_cast<Offset>(blocks.size() - 1);
}

void Document::append(std::string_view more, Offset source_begin) {
  const Offset begin = size_of(text);
  if (text_starts_.empty() || begin - text_starts_.back() != source_begin - source_starts_.back()) {
    text_starts_.push_back(begin);
    source_starts_.push_back(source_begin);
  }
  text += more;
  blocks[open_leaf].text.end = size_of(text);
}

void Document::note_direction(Offset block, std::string_view sample) {
  if (blocks[block].direction != Direction::unknown) return;
  const Direction direction = options.is_chat() ? sentence_.read(sample) : direction_of(sample);
  if (direction == Direction::unknown) return;
  Offset outermost = block;
  for (; block != 0 && blocks[block].direction == Direction::unknown; block = blocks[block].parent) {
    blocks[block].direction = direction;
    outermost = block;
  }
  if (direction == (block == 0 ? Direction::left_to_right : blocks[block].direction)) return;
  blocks[outermost].turns = true;
  changes.push_back(outermost);
}

void Document::define(std::string_view label, const Definition& definition) {
  definitions.try_emplace(normalized_label(label), definition);
}

const Definition* Document::find(std::string_view label) const {
  if (definitions.empty() || label.size() > label_size_max) return nullptr;
  const auto found = definitions.find(normalized_label(label));
  return found == definitions.end() ? nullptr : &found->second;
}

Offset Document::source_offset(Offset text_offset) const {
  const auto after = std::upper_bound(text_starts_.begin(), text_starts_.end(), text_offset) - text_starts_.begin();
  return after == 0 ? 0 : source_starts_[after - 1] + (text_offset - text_starts_[after - 1]);
}

}  // namespace runglass::markdown
