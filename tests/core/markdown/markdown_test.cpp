#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "base/url_policy.hpp"
#include "markdown/inline_parser.hpp"
#include "markdown/patched_tree.hpp"
#include "trust/sentences.hpp"

namespace runglass::markdown {
namespace {

std::string repeated(std::string_view unit, std::size_t count) {
  std::string text;
  while (count-- > 0) text += unit;
  return text;
}

TEST(Markdown, PatchesAtAnySplitGiveTheTreeOfTheWholeText) {
  const char* const parts[] = {"word ",
                               "a few plain words, which let the checkpoint move on ",
                               "\n",
                               "\n\n",
                               "*",
                               "**",
                               "_",
                               "`",
                               "[",
                               "]",
                               "](/a)",
                               "[r]",
                               "\n\n[r]: /r\n",
                               "[^1]",
                               "\n[^1]: ",
                               "$",
                               "$$",
                               "\\",
                               "\n- ",
                               "\n> ",
                               "\n```\n",
                               "\n===\n",
                               "\n|a|b|\n|-|-|\n",
                               "|",
                               "<u>",
                               "</u>",
                               "&amp;",
                               "www.a.b",
                               "c@d.e",
                               "中。",
                               "😀",
                               "ש",
                               "![",
                               "\uE200cite\uE202turn0\uE201",
                               "\\boxed{",
                               "}",
                               "\n<details>",
                               "</details>"};
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::minstd_rand random(seed + 1);
    std::string text;
    for (int count = 0; count < 60; ++count) text += parts[random() % (random() % 2 == 0 ? 2 : std::size(parts))];
    ASSERT_TRUE(stream_in_pieces(text, 1 + seed % 7, {}) == stream_in_pieces(text, text.size(), {})) << text;
  }
}

TEST(Markdown, AGrowingBlockLooksAsIfItHadComeAtOnce) {
  const std::string text = repeated("Some **bold** text, `code`, [a link](/a), \\* and 中文。 ", 40) + "**more";
  Stream stream({});
  PatchedTree tree;
  for (std::size_t size = 0; size < text.size();) {
    const std::string_view piece = utf8::prefix(std::string_view(text).substr(size), 5);
    size += piece.size();
    stream.push(piece);
    tree.apply(stream.patches());
  }
  Stream whole({});
  PatchedTree expected;
  whole.push(text);
  expected.apply(whole.patches());
  EXPECT_EQ(tree.print(), expected.print());
}

TEST(Markdown, PatchesGrowNoFasterThanTheText) {
  const auto patch_bytes = [](std::string_view unit, std::size_t count) {
    Stream stream({});
    std::size_t bytes = 0;
    for (; count > 0; --count) {
      stream.push(unit);
      bytes += stream.patches().size();
    }
    stream.end();
    return bytes + stream.patches().size();
  };
  for (const char* unit : {"**a** b ", "- a\n", "[a ", "*a ", "` ``a ", "$1 ", "$ a ", "2*a ", "\\begin{align}",
                           "\uE200a ", "a|b\n-|-\n"}) {
    EXPECT_LE(patch_bytes(unit, 2000), 12 * patch_bytes(unit, 200)) << unit;
  }
}

TEST(Markdown, TheEndOfAWellFormedTextReplacesNoNode) {
  Stream stream({});
  stream.push("# A\n\n- **b** [c](/d) `e`\n\nThe last words");
  stream.patches();
  stream.end();
  EXPECT_EQ(stream.patches(), "[]");
}

TEST(Markdown, NodesKnowTheirPlaceInTheSource) {
  const std::string_view source = "# Title\r\n\r\n> one\r\n> **two**\r\n\r\n| a | b |\n|-|-|\n| c | d |\n";
  Stream stream({});
  stream.push(source);
  stream.end();
  const Document& document = stream.document();
  EXPECT_EQ(document.blocks[1].source.of(source), "# Title");
  EXPECT_EQ(document.blocks[2].source.of(source), "> one\r\n> **two**");
  EXPECT_EQ(document.blocks[5].source.of(source), "| a | b |\n|-|-|\n| c | d |");
  EXPECT_EQ(document.blocks.back().source.of(source), "d ");

  InlineParser parser(document);
  const Span strong = parser.parse(3).nodes.at(2).source;
  EXPECT_EQ(source.substr(document.source_offset(strong.begin), strong.size()), "**two**");
}

TEST(Markdown, ReferencesToALongUrlCannotMultiplyTheOutput) {
  Stream stream({});
  stream.push("[a]: /" + std::string(20000, 'x') + "\n\n" + repeated("[a] ", 2000));
  stream.end();
  EXPECT_LT(stream.html().size(), 2U << 20U);
}

TEST(UrlPolicy, ReadsAUrlAsABrowserWould) {
  for (const char* url : {"javascript:a", " JAVA\tscript:a", "\x01javascript:a", "data:,", "file:///a", "blob:a"}) {
    EXPECT_FALSE(SafeUrl::admit(url)) << url;
  }
  EXPECT_EQ(SafeUrl::admit("\\\\example.com/a b")->text(), "%5C%5Cexample.com/a%20b");
  EXPECT_EQ(SafeUrl::admit("http://[::1]:80/[a]")->text(), "http://[::1]:80/%5Ba%5D");
  EXPECT_EQ(SafeUrl::admit("https://example.com\\@example.org:1/@a")->host(), "example.org:1");
  EXPECT_EQ(SafeUrl::admit("///example.com")->host(), "example.com");
  EXPECT_EQ(SafeUrl::admit("/a//b")->host(), "");
}

TEST(UrlPolicy, AnOriginMatchesOnlyItself) {
  const auto is_listed = [](const char* url) { return SafeUrl::admit(url)->is_within("self https://example.com/"); };
  for (const char* url : {"/a", "a.png", "HTTPS://example.com/a", "https://example.com?a"}) {
    EXPECT_TRUE(is_listed(url)) << url;
  }
  for (const char* url : {"//example.org", "/\t/example.org", "http://example.com", "https://example.com.example.org",
                          "https://example.com:1", "https://example.com@example.org", "mailto:a@example.com"}) {
    EXPECT_FALSE(is_listed(url)) << url;
  }
}

// A pipe stands for each bound.
TEST(Sentences, EndWhereAReaderWouldEndThem) {
  for (const std::string marked : {
           "Dr. Lee paid $3.50, e.g. For tea. |Was it No. 5? |No. |It was \"free.\" |**Really!** |Yes",
           "J. R. Smith left the U.S. Army at 5 p.m. |Then he slept... and woke. [1] |See example.com.[^a] |Ok",
           "今天下雨。|他说：“别去！”|真的吗?|好",
           "# Title\n|\n1. One item\n|2. Run `a. B` now, in\nwrapped prose.\n|هل أنت بخير؟ |نعم",
       }) {
    std::string text = marked;
    std::erase(text, '|');
    std::string whole;
    for (const Span sentence : trust::split_sentences(text)) whole.append(sentence.of(text)) += '|';
    EXPECT_EQ(whole, marked + '|');

    trust::SentenceSplitter splitter;
    std::string streamed;
    Offset begin = 0;
    for (std::size_t size = 0; size <= text.size(); ++size) {
      while (const Offset end = splitter.next(utf8::prefix(text, size), size == text.size())) {
        streamed.append(text, begin, end - begin) += '|';
        begin = end;
      }
    }
    EXPECT_EQ(streamed, whole);
  }
}

}  // namespace
}  // namespace runglass::markdown
