#pragma once

#include <string_view>

#include "markdown/block_parser.hpp"
#include "markdown/document.hpp"
#include "markdown/patcher.hpp"

namespace runglass::markdown {

// The door to this folder: text goes in, in pieces of whole UTF-8 characters, and HTML or patches come out.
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
