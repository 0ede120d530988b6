#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "markdown/backoff.hpp"
#include "markdown/document.hpp"
#include "markdown/inline_parser.hpp"

namespace runglass::markdown {

// Tells one view how the document has changed since it last asked. docs/markdown.md describes the patches.
class Patcher {
 public:
  explicit Patcher(const Document& document) : document_(document), parser_(document) {}

  // A JSON array of patches. Rereading a long undecided stretch is put off until enough text has come,
  // unless `thorough` is set.
  std::string_view take(bool thorough);

 private:
  // A node as the view has it.
  struct Shown {
    Offset id;
    Offset depth;
    Kind kind;
    std::string value;  // A text node's text, or an element's description.
  };

  // A block's inline nodes as the view has them. For a growing block, only those from its checkpoint on.
  struct Leaf {
    Offset block = 0;
    std::vector<Shown> nodes;
  };

  void update_block(Offset block);
  void add_block(Offset block);
  void update_code(Offset block);
  void update_growing_leaf(bool thorough);
  void finish_leaf();
  void apply_new_definitions(bool thorough);
  void reconcile(Leaf& leaf, const Inlines& inlines, const Inlines::Checkpoint& start);
  void edit_text(Shown& shown, Offset kept, std::string_view text);
  void describe(const Node& node, std::string_view text);
  void begin_patch(const char* name, Offset id);
  void add_number(Offset number);
  void end_with_text(std::string_view text);
  void remove(Offset id);

  const Document& document_;
  InlineParser parser_;
  Buffer out_;
  Buffer description_;  // The tag, text and attributes that `describe` last wrote.
  Offset next_id_ = 1;
  std::vector<Offset> block_ids_{0};
  std::vector<Offset> ancestors_;
  Offset changes_seen_ = 0;

  Leaf current_;
  Inlines::Checkpoint checkpoint_;  // Counted from the start of the current leaf.
  Offset code_sent_ = 0;
  Backoff leaf_backoff_;

  // Finished blocks with brackets that a later definition may turn into links.
  std::vector<Leaf> unresolved_;
  Offset unresolved_size_ = 0;
  Offset definitions_seen_ = 0;
  Backoff definitions_backoff_;
};

}  // namespace runglass::markdown
