#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "markdown/direction.hpp"
#include "markdown/link_syntax.hpp"
#include "markdown/node.hpp"

namespace runglass::markdown {

struct Definition {
  Target target;
  Offset footnote = 0;  // The footnote's number, or 0 if this defines a link.
};

// The tree of blocks. It only grows at its end, and inline text is parsed by whoever reads it.
struct Document {
  explicit Document(Options chosen) : options(std::move(chosen)), blocks(1) {}

  Options options;
  std::vector<Node> blocks;  // The root comes first.
  Buffer text;               // The source without its block markers. The blocks' spans refer to this.
  std::map<std::string, Definition> definitions;
  std::vector<Offset> changes;  // Blocks whose kind or attributes changed after they were added.
  Offset open_leaf = 0;         // The block whose text may still grow, or 0.
  Offset held = 0;              // How many bytes at the end of that block may yet turn out to be markup.
  Offset source_size = 0;
  bool finished = false;

  Offset add_block(Kind kind, Offset parent, Offset source_begin);
  // Adds to the open leaf's text.
  void append(std::string_view more, Offset source_begin);
  // Gives a block and its ancestors the direction of `sample`, where they have none yet.
  void note_direction(Offset block, std::string_view sample);

  // If the label is already defined, the earlier definition stays.
  void define(std::string_view label, const Definition& definition);
  const Definition* find(std::string_view label) const;

  // The place in the source that a place in `text` was copied from.
  Offset source_offset(Offset text_offset) const;

 private:
  // Where each stretch that was copied in one piece starts, in the text and in the source.
  std::vector<Offset> text_starts_;
  std::vector<Offset> source_starts_;
  SentenceDirection sentence_;  // That of the last block.
};

}  // namespace runglass::markdown
