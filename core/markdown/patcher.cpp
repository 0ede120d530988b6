#include "markdown/patcher.hpp"

#include <algorithm>
#include <utility>

#include "base/json.hpp"
#include "base/utf8.hpp"
#include "markdown/markup.hpp"

namespace runglass::markdown {
namespace {

// What a byte of UTF-8 adds to the length of a JavaScript string.
Offset utf16_units(char byte) {
  if (utf8::is_continuation(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

std::string_view Patcher::take(bool thorough) {
  out_.clear();
  out_ += '[';
  const auto known = static_cast<Offset>(block_ids_.size());
  for (; changes_seen_ < document_.changes.size(); ++changes_seen_) {
    if (document_.changes[changes_seen_] < known) update_block(document_.changes[changes_seen_]);
  }
  apply_new_definitions(thorough);
  for (Offset block = known;; ++block) {
    if (current_.block != 0 && current_.block != document_.open_leaf) finish_leaf();
    if (block == document_.blocks.size()) break;
    add_block(block);
  }
  if (current_.block != 0) update_growing_leaf(thorough);
  out_ += ']';
  return out_;
}

void Patcher::update_block(Offset block) {
  const Node& node = document_.blocks[block];
  if (block_ids_[block] == 0) return;
  if (node.kind == Kind::dropped) {
    remove(std::exchange(block_ids_[block], 0));
    current_ = {};
    return;
  }
  describe(node, document_.text);
  begin_patch("set", block_ids_[block]);
  out_ += description_;
}

void Patcher::add_block(Offset block) {
  const Node& node = document_.blocks[block];
  block_ids_.push_back(node.kind == Kind::dropped ? 0 : next_id_++);
  if (node.kind == Kind::dropped) return;
  describe(node, document_.text);
  begin_patch("add", block_ids_[block]);
  add_number(block_ids_[node.parent]);
  out_ += description_;
  if (!holds_inline_text(node.kind) && node.kind != Kind::code_block) return;
  current_.block = block;
  checkpoint_ = {};
  code_sent_ = node.text.begin;
  leaf_backoff_ = {};
}

void Patcher::update_code(Offset block) {
  const Span added{code_sent_, document_.blocks[block].text.end};
  if (added.empty()) return;
  code_sent_ = added.end;
  begin_patch("code", block_ids_[block]);
  end_with_text(added.of(document_.text));
}

// Only what follows the checkpoint is read, so a frame's work does not grow with the block.
void Patcher::update_growing_leaf(bool thorough) {
  if (document_.blocks[current_.block].kind == Kind::code_block) return update_code(current_.block);
  if (!thorough && !leaf_backoff_.is_due(document_.source_size)) return;
  const Inlines& inlines = parser_.parse(current_.block, checkpoint_.from);
  reconcile(current_, inlines, checkpoint_);
  leaf_backoff_.wait(document_.source_size, inlines.held);

  const Inlines::Checkpoint& next = inlines.checkpoint;
  // Control marks make no nodes, so the checkpoint may move on with none before it.
  checkpoint_.from = std::max(checkpoint_.from, next.from);
  if (next.nodes == 0) return;
  const bool continues_text = checkpoint_.last_size != 0 && inlines.nodes[0].kind == Kind::text;
  checkpoint_ = {next.from, checkpoint_.nodes + next.nodes - (continues_text ? 1 : 0),
                 next.last_size + (continues_text && next.nodes == 1 ? checkpoint_.last_size : 0)};
}

// The whole block is read once more, so that the finished tree is the same however the text was split.
void Patcher::finish_leaf() {
  const Node& block = document_.blocks[current_.block];
  if (block.kind == Kind::code_block) {
    update_code(current_.block);
    begin_patch("close", block_ids_[current_.block]);
    out_ += ']';
  } else {
    const Inlines& inlines = parser_.parse(current_.block);
    reconcile(current_, inlines, {});
    if (inlines.missed_definition && !document_.finished) {
      unresolved_.push_back(std::move(current_));
      unresolved_size_ += block.text.size();
    }
  }
  current_.block = 0;
  current_.nodes.clear();
}

void Patcher::apply_new_definitions(bool thorough) {
  if (definitions_seen_ == document_.definitions.size() && !document_.finished) return;
  if (!thorough && !definitions_backoff_.is_due(document_.source_size)) return;
  definitions_seen_ = static_cast<Offset>(document_.definitions.size());
  parser_.renew_expansion_budget();
  for (Leaf& leaf : unresolved_) reconcile(leaf, parser_.parse(leaf.block), {});
  definitions_backoff_.wait(document_.source_size, unresolved_size_);
  if (document_.finished) unresolved_.clear();
}

// Nodes keep their ids as far as the old and the new list have the same shape. The old nodes after that are replaced.
void Patcher::reconcile(Leaf& leaf, const Inlines& inlines, const Inlines::Checkpoint& start) {
  std::vector<Shown>& shown = leaf.nodes;
  std::size_t place = start.nodes;
  const auto remove_rest = [&](std::size_t from) {
    Offset depth = ~Offset{0};
    for (std::size_t index = from; index < shown.size(); ++index) {
      if (shown[index].depth > depth) continue;
      depth = shown[index].depth;
      remove(shown[index].id);
    }
    while (shown.size() > from) shown.pop_back();
  };

  const Node* node = inlines.nodes.data();
  const Node* const end = node + inlines.nodes.size();
  if (start.last_size != 0) {
    const bool continues_text = node != end && node->kind == Kind::text;
    edit_text(shown[place - 1], start.last_size, continues_text ? node++->text.of(inlines.text) : std::string_view());
  }
  ancestors_.clear();
  ancestors_.push_back(block_ids_[leaf.block]);
  for (; node != end; ++node, ++place) {
    const bool is_text = node->kind == Kind::text;
    const std::string_view text = node->text.of(inlines.text);
    if (place < shown.size() && (shown[place].kind != node->kind || shown[place].depth != node->depth)) {
      remove_rest(place);
    }
    while (ancestors_.size() > node->depth + 1) ancestors_.pop_back();
    const bool is_new = place == shown.size();
    if (is_new || !is_text) describe(*node, inlines.text);
    if (is_new) {
      shown.push_back({next_id_++, node->depth, node->kind, std::string(is_text ? text : description_)});
      begin_patch("add", shown[place].id);
      add_number(ancestors_.back());
      out_ += description_;
    } else if (is_text) {
      edit_text(shown[place], 0, text);
    } else if (shown[place].value != std::string_view(description_)) {
      shown[place].value = description_;
      begin_patch("set", shown[place].id);
      out_ += description_;
    }
    ancestors_.push_back(shown[place].id);
  }
  remove_rest(place);
}

// Makes the node's text its first `kept` bytes and then `text`.
void Patcher::edit_text(Shown& shown, Offset kept, std::string_view text) {
  const std::string_view old = Span{kept, size_of(shown.value)}.of(shown.value);
  Offset same = 0;
  while (same < old.size() && same < text.size() && old[same] == text[same]) ++same;
  if (same == old.size() && same == text.size()) return;
  while (same > 0 && same < old.size() && utf8::is_continuation(old[same])) --same;

  Offset removed_units = 0;
  for (std::size_t index = same; index < old.size(); ++index) removed_units += utf16_units(old[index]);
  text.remove_prefix(same);
  shown.value.resize(kept + same);
  shown.value += text;
  begin_patch("text", shown.id);
  add_number(removed_units);
  end_with_text(text);
}

void Patcher::describe(const Node& node, std::string_view text) {
  const bool has_own_text = node.kind == Kind::text || node.kind == Kind::math || node.kind == Kind::citation ||
                            node.kind == Kind::alert_title;
  description_.clear();
  description_ += ",\"";
  description_ += tag_of(node);
  description_ += "\",\"";
  if (has_own_text) append_json_text(description_, node.text.of(text));
  description_ += '"';
  append_attributes(description_, Syntax::json, node, text, document_.options.dialect);
  description_ += ']';
}

void Patcher::begin_patch(const char* name, Offset id) {
  out_ += size_of(out_) > 1 ? ",[\"" : "[\"";
  out_ += name;
  out_ += '"';
  add_number(id);
}

void Patcher::end_with_text(std::string_view text) {
  out_ += ",\"";
  append_json_text(out_, text);
  out_ += "\"]";
}

void Patcher::remove(Offset id) {
  begin_patch("remove", id);
  out_ += ']';
}

void Patcher::add_number(Offset number) {
  out_ += ',';
  append_number(out_, number);
}

}  // namespace runglass::markdown
