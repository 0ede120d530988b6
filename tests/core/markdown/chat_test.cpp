// How the chat dialect reads what models write, and what shows while it arrives.
#include <random>

#include "data_cases.hpp"
#include "markdown/html_page.hpp"
#include "markdown/patched_tree.hpp"

namespace runglass::markdown {
namespace {

constexpr const char* chat_file = "tests/core/markdown/chat.json";
constexpr const char* habits_file = "tests/core/markdown/habits.json";

std::string html_of(std::string_view text, const Options& options = {}) {
  Stream stream(options);
  stream.push(text);
  stream.end();
  return std::string(stream.html());
}

// The HTML after each piece, and then after the end. `next_size` gives a piece's size, which is rounded up to whole
// characters.
template <typename NextSize>
std::vector<std::string> frames_of(std::string_view text, NextSize next_size, const Options& options) {
  Stream stream(options);
  std::vector<std::string> frames;
  while (!text.empty()) {
    std::size_t size = std::min<std::size_t>(next_size(), text.size());
    while (size < text.size() && utf8::is_continuation(text[size])) ++size;
    stream.push(text.substr(0, size));
    text.remove_prefix(size);
    frames.emplace_back(stream.html());
  }
  stream.end();
  frames.emplace_back(stream.html());
  return frames;
}

std::vector<std::string> frames_of(std::string_view text, std::size_t size = 1) {
  return frames_of(text, [size] { return size; }, {});
}

// The words on the screen, with one space between them.
std::string words_in(const std::string& html) {
  std::istringstream text(HtmlPage(html).text());
  std::string words;
  for (std::string word; text >> word;) words.append(words.empty() ? "" : " ").append(word);
  return words;
}

TEST(HtmlPage, AnswersSelectorsAsABrowserWould) {
  const HtmlPage page(
      R"(<ul><li><a href="/a?b&amp;c">x &lt; y</a><br /></li><li><span class="math big">z</span></li></ul>)");
  EXPECT_EQ(page.text(), "x < yz");
  for (const char* selector : {"ul a", "li + li", "li + li .math", "a[href]", R"(a[href="/a?b&c"])", "a + br"})
    EXPECT_EQ(page.count(selector), 1U) << selector;
  for (const char* selector : {"a li", "br li", "li + li + li", "li + li a", ".mat", "a[title]", R"(a[href="/a"])"})
    EXPECT_EQ(page.count(selector), 0U) << selector;
  for (const char* selector : {"li > a", "a ~ br", "ul > li:nth-child(2) span", "[href=/a?b&c]"})
    EXPECT_EQ(page.count(selector), 1U) << selector;
  for (const char* selector : {"ul > a", "br ~ a", "li:nth-child(2) a", "[href=/a]"})
    EXPECT_EQ(page.count(selector), 0U) << selector;
}

// `final` describes the finished HTML by its text and by selectors. `never_visible` must show in no frame.
class ChatCase : public DataTest {};

TEST_P(ChatCase, ReadsAsAPersonWould) {
  const std::vector<std::string> frames = frames_of(data().string("markdown"));
  EXPECT_EQ(frames.back(), html_of(data().string("markdown")));
  SCOPED_TRACE(frames.back());
  const HtmlPage page(frames.back());
  const Json& expected = data()["final"];
  for (const Json& text : expected["text_includes"]) EXPECT_TRUE(holds_text(page.text(), text.string()));
  for (const Json& text : expected["text_excludes"]) EXPECT_FALSE(holds_text(page.text(), text.string()));
  for (const Json& selector : expected["selects"]) EXPECT_GT(page.count(selector.text()), 0U) << selector.text();
  for (const Json& selector : expected["not_selects"]) EXPECT_EQ(page.count(selector.text()), 0U) << selector.text();
  for (const std::string& frame : frames) {
    const HtmlPage shown(frame);
    for (const Json& text : data()["never_visible"]) ASSERT_FALSE(holds_text(shown.text(), text.string()));
  }
}

INSTANTIATE_TEST_SUITE_P(All, ChatCase, testing::ValuesIn(cases_in("tests/markdown/cases.json")), id_of_case);
INSTANTIATE_TEST_SUITE_P(Real, ChatCase, testing::ValuesIn(cases_in("tests/core/markdown/real.json")), id_of_case);

// A case's `html` is a part of the result, without line ends and the attributes that every link has.
class FinishedText : public DataTest {};

TEST_P(FinishedText, GivesItsHtml) {
  std::string html = html_of(data().string("markdown"));
  EXPECT_EQ(frames_of(data().string("markdown")).back(), html);
  std::erase(html, '\n');
  for (const std::string_view attribute : {" rel=\"", " data-host=\""}) {
    for (std::size_t at = 0; (at = html.find(attribute)) != std::string::npos;)
      html.erase(at, html.find('"', at + attribute.size()) + 1 - at);
  }
  EXPECT_TRUE(holds_text(html, data().string("html")));
}

INSTANTIATE_TEST_SUITE_P(All, FinishedText, testing::ValuesIn(cases_in(chat_file, "finished")), id_of_case);
INSTANTIATE_TEST_SUITE_P(Habits, FinishedText, testing::ValuesIn(cases_in(habits_file, "finished")), id_of_case);

TEST(Chat, WhatOnlyLooksLikeMarkupKeepsEveryCharacter) {
  const std::vector<DataCase> texts = cases_in(habits_file, "asWritten");
  ASSERT_FALSE(texts.empty());
  for (const auto& [text] : texts) {
    EXPECT_EQ(words_in(html_of(text.string())), text.string());
    EXPECT_EQ(frames_of(text.string()).back(), html_of(text.string()));
  }
}

TEST(Chat, TheOtherDialectsForgiveNothing) {
  for (const Dialect dialect : {Dialect::commonmark, Dialect::gfm}) {
    EXPECT_EQ(html_of("2*5 + 1*3 __init__ \uE203", {.dialect = dialect}),
              "<p>2<em>5 + 1</em>3 <strong>init</strong> \uE203</p>\n");
    EXPECT_EQ(html_of("`a` \u05D0 ![b](data:image/png;base64,AA)", {.dialect = dialect}),
              "<p><code>a</code> \u05D0 b</p>\n");
    EXPECT_EQ(HtmlPage(html_of("- ```\n  a\n```\nb", {.dialect = dialect})).count("pre"), 2U);
  }
}

void expect_only_growth(const std::vector<std::string>& frames) {
  std::string before;
  for (const std::string& frame : frames) {
    const std::string now = words_in(frame);
    ASSERT_TRUE(now.starts_with(before)) << '"' << before << "\" became \"" << now << '"';
    before = now;
  }
}

class ShownText : public DataTest {};

TEST_P(ShownText, IsNeverTakenBack) { expect_only_growth(frames_of(data().string("markdown"))); }

INSTANTIATE_TEST_SUITE_P(All, ShownText, testing::ValuesIn(cases_in(chat_file, "neverTakenBack")), id_of_case);
INSTANTIATE_TEST_SUITE_P(Habits, ShownText, testing::ValuesIn(cases_in(habits_file, "neverTakenBack")), id_of_case);

TEST(Chat, ALongAsideOrUrlIsNeverTakenBack) {
  std::string text = "*";
  for (int count = 0; count < 60; ++count) text += "A long aside. ";
  expect_only_growth(frames_of(text + "End.* [Signed](https://example.com/" + std::string(6000, 'a') + ") after", 20));
}

TEST(Chat, OrdinaryTextIsNotHeldBack) {
  const std::vector<DataCase> texts = cases_in(chat_file, "notHeldBack");
  ASSERT_FALSE(texts.empty());
  for (const auto& [text] : texts) EXPECT_EQ(words_in(frames_of(text.string()).end()[-2]), text.string());
}

TEST(Chat, AfterAStopTextKeepsTheLookItHad) {
  Stream stream({});
  stream.push("A **bold [link](https://exa");
  stream.stop();
  EXPECT_EQ(stream.html(), "<p>A <strong>bold <a>link</a></strong></p>\n");
}

TEST(Chat, TextPastTheLimitOrTheEndIsRefusedAndWhatArrivedStays) {
  Stream stream({.bytes_max = 8});
  EXPECT_TRUE(stream.push("kept"));
  EXPECT_FALSE(stream.push("too much"));
  stream.end();
  EXPECT_FALSE(stream.push("a"));
  EXPECT_EQ(stream.html(), "<p>kept</p>\n");
}

TEST(Chat, WhatNestsTooDeeplyIsText) {
  const std::string html = html_of(std::string(70, '>') + " a");
  EXPECT_EQ(HtmlPage(html).count("blockquote"), 64U);
  EXPECT_EQ(words_in(html), ">>>>>> a");
}

class UntidyText : public DataTest {};

TEST_P(UntidyText, ReadsAsTheCleanOneAtAnySplit) {
  EXPECT_EQ(html_of(data().string("markdown")), html_of(data().string("clean")));
  EXPECT_EQ(frames_of(data().string("markdown")).back(), html_of(data().string("clean")));
}

INSTANTIATE_TEST_SUITE_P(All, UntidyText, testing::ValuesIn(cases_in(chat_file, "sameAs")), id_of_case);

// vocabulary.json lists what each dialect adds to those before it: `spans` of a line, its `starts`, and whole `lines`.
TEST(Markdown, StreamedEqualsWholeAtAnySplitInEachDialect) {
  const std::vector<DataCase> vocabularies = cases_in("tests/core/markdown/vocabulary.json");
  const Dialect dialects[] = {Dialect::commonmark, Dialect::gfm, Dialect::chat};
  ASSERT_EQ(vocabularies.size(), std::size(dialects));
  std::map<std::string, std::vector<std::string>> pieces;
  std::mt19937 random(1);
  const auto some = [&](const char* kind, std::size_t count) {
    std::string text;
    for (; count > 0; --count) text += pieces[kind][random() % pieces[kind].size()];
    return text;
  };
  for (std::size_t index = 0; index < vocabularies.size(); ++index) {
    for (const char* kind : {"spans", "starts", "lines"}) {
      for (const Json& piece : vocabularies[index].data[kind]) pieces[kind].push_back(utf8::repaired(piece.string()));
    }
    const Options options{.dialect = dialects[index]};
    for (int round = 0; round < 400; ++round) {
      std::string text;
      for (auto lines = 1 + random() % 8; lines > 0; --lines) {
        text += some("starts", random() % 3);
        text += (random() % 3 == 0 ? some("lines", 1) : some("spans", random() % 11)) + '\n';
      }
      ASSERT_EQ(frames_of(text, [&] { return 1 + random() % 8; }, options).back(), html_of(text, options)) << text;
    }
  }
}

}  // namespace
}  // namespace runglass::markdown
