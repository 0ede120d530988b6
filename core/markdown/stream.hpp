#pragma once

#include <string_view>

#include "markdown/block_parser.hpp"
#include "markdown/document.hpp"
#include "markdown/patcher.hpp"

namespace runglass::markdown {

// Parses Markdown that arrives in pieces, and gives it as HTML or as patches to a tree. The rest of the folder is
// reached only through this class.
//
// The aim is that the work for a frame follows the text that it added, and that the finished tree is the same however
// the text was split. The two levels of Markdown get there in different ways.
//
// Blocks (quotes, lists, code, tables) are never guessed. BlockParser takes a step only when no later text could change
// it, so the Document only grows at its end. A marker that is still ambiguous is left out until it is not.
//
// Inline text (emphasis, links, math) has to be guessed, or a bold sentence would show its asterisks until it closes.
// InlineScanner finds the marks in a block's text, and InlineParser turns them into nodes. While a block grows, they
// read it from a checkpoint, before which nothing is expected to change. When it ends, they read it once more from its
// start, with no guesses, and that reading is the one that counts.
//
// Patcher compares each reading with the nodes that a view already has, and sends the difference.
//
// Each piece of text must end between two UTF-8 characters.
class Stream {
 public:
  explicit Stream(Options options);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // Takes nothing and gives false if the text has ended, or would pass the size limit.
  bool push(std::string_view text);
  // The text is complete, so what is still unmatched is literal.
  void end();
  // The text was cut off, and keeps the look that it has.
  void stop();

  const Document& document();
  // Each result lasts until the next call.
  std::string_view html();
  std::string_view patches() { return patcher_.take(ended_); }

 private:
  Document document_;
  BlockParser parser_;
  Patcher patcher_;
  Buffer html_;
  bool ended_ = false;
};

}  // namespace runglass::markdown
