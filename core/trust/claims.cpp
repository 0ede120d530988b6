#include "trust/claims.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "markdown/stream.hpp"
#include "trust/prose.hpp"
#include "trust/sentences.hpp"
#include "trust/words.hpp"

namespace runglass::trust {
namespace {

using markdown::Kind;
using markdown::Offset;
using markdown::Span;

// A claim, and where its words lie in the Markdown.
struct Located {
  Claim claim;
  Span source;
};

bool has_any(std::string_view text, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [text](std::string_view sign) { return text.find(sign) != text.npos; });
}

// Narrows a sentence to the stretch from its first word to its last.
Span words_of(const Prose& prose, Span sentence) {
  while (!sentence.empty() && !prose.places[sentence.begin].is_word) ++sentence.begin;
  while (!sentence.empty() && !prose.places[sentence.end - 1].is_word) --sentence.end;
  return sentence;
}

// Leaves out the spaces round a sentence, and what is left of the citations of the one before.
Span trimmed(const Prose& prose, Span sentence) {
  while (ascii::is_one_of(prose.text[sentence.begin], " \n)") || sentence.of(prose.text).starts_with("()")) {
    ++sentence.begin;
  }
  while (ascii::is_space(prose.text[sentence.end - 1])) --sentence.end;
  return sentence;
}

void add_claims(const Prose& prose, const std::vector<Span>& sentences, std::vector<Located>& found) {
  auto citation = prose.citations.begin();
  for (std::size_t index = 0; index < sentences.size();) {
    const Span sentence = sentences[index];
    const Span words = words_of(prose, sentence);
    // A citation belongs to the last word before it, even past a full stop.
    Span next_words;
    for (++index; index < sentences.size(); ++index) {
      next_words = words_of(prose, sentences[index]);
      if (!next_words.empty()) break;
    }
    if (words.empty()) continue;
    const auto first_citation = citation;
    while (citation != prose.citations.end() && (index == sentences.size() || *citation <= next_words.begin))
      ++citation;

    const std::string_view ending = Span{words.end, sentence.end}.of(prose.text);
    const bool has_stop = has_any(ending, {".", "!", "。", "！"});
    const bool is_lead_in = !has_stop && (prose.is_all_bold || ending.ends_with(':') || ending.ends_with("："));
    if (is_lead_in || has_any(ending, {"?", "？", "؟"})) continue;
    const Span shown = trimmed(prose, sentence);
    found.push_back({{{prose.places[shown.begin].shown, prose.places[shown.end].shown}, citation != first_citation},
                     {prose.places[words.begin].source, prose.places[words.end - 1].source + 1}});
  }
}

bool is_in_footnote(const markdown::Document& document, Offset block) {
  while (block != 0 && document.blocks[block].kind != Kind::footnotes) block = document.blocks[block].parent;
  return block != 0;
}

void append(Prose& row, const Prose& cell) {
  for (const Offset citation : cell.citations) row.citations.push_back(markdown::size_of(row.text) + citation);
  row.text += cell.text + ' ';
  row.places.insert(row.places.end(), cell.places.begin(), cell.places.end());
}

// Adds the claims of every block to `found`, and gives the length of the text on the screen.
Offset read_blocks(const markdown::Document& document, const Json& sources, std::vector<Located>& found) {
  markdown::InlineParser parser(document);
  Offset shown = 0;
  Prose row;
  for (Offset block = 1; block < document.blocks.size(); ++block) {
    const Kind kind = document.blocks[block].kind;
    if (!holds_inline_text(kind)) continue;
    const Prose prose = read_prose(document, parser.parse(block), sources, shown);
    shown = prose.places.back().shown;
    if (is_in_footnote(document, block)) continue;
    if (kind == Kind::paragraph) add_claims(prose, split_sentences(prose.text), found);
    if (kind != Kind::cell) continue;
    append(row, prose);
    if (block + 1 < document.blocks.size() && document.blocks[block + 1].kind == Kind::cell) continue;
    add_claims(row, {{0, markdown::size_of(row.text)}}, found);
    row = {};
  }
  return shown;
}

// For each UTF-16 unit of the text and for its end, the byte at which it starts.
std::vector<Offset> byte_offsets(std::string_view text) {
  std::vector<Offset> offsets;
  for (Offset at = 0; at < text.size(); ++at) offsets.insert(offsets.end(), utf16_size(text.substr(at, 1)), at);
  offsets.push_back(markdown::size_of(text));
  return offsets;
}

// Some providers cite by a range of the text instead of a marker. A range supports each claim whose words it touches,
// or else the claim that it follows on the same line.
std::vector<Anchor> apply_ranges(const Json& part, std::vector<Located>& found) {
  const Json& citations = part["citations"];
  if (citations.size() == 0) return {};
  const std::vector<Offset> bytes = byte_offsets(part.string("text"));
  const auto units = static_cast<Offset>(bytes.size() - 1);
  std::vector<Anchor> anchors;
  for (std::size_t index = 0; index < citations.size(); ++index) {
    const Json& citation = citations.at(index);
    const Offset start = citation["start"].count(citation["end"].count());
    const Offset end = citation["end"].count(citation["start"].count(units));
    // A quote with no range is about the whole part. A bare URL with none only says that the page was consulted.
    const bool is_placed = citation.pick({"start", "end", "citedText"}).size() > 0;
    if (!is_placed || citation.pick({"url", "title", "citedText"}).size() == 0 || start > units || end < start)
      continue;
    const Span range{bytes[start], bytes[std::min(end, units)]};
    const auto past =
        std::ranges::partition_point(found, [&](const Located& at) { return at.source.begin < range.end; });
    if (past == found.begin()) continue;
    auto first =
        std::partition_point(found.begin(), past, [&](const Located& at) { return at.source.end <= range.begin; });
    if (first == past) {
      const std::string_view between = Span{(--first)->source.end, range.begin}.of(part.string("text"));
      if (has_any(between, {"\n"})) continue;
    }
    for (; first != past; ++first) first->claim.supported = true;
    anchors.push_back({index, (past - 1)->claim.shown.end});
  }
  return anchors;
}

}  // namespace

Claims find_claims(const Json& part, const Json& sources, markdown::Options options) {
  options.citations = true;
  markdown::Stream stream(std::move(options));
  stream.push(utf8::repaired(part.string("text")));
  if (part.is("status", "interrupted")) {
    stream.stop();
  } else {
    stream.end();
  }
  Claims result;
  std::vector<Located> found;
  result.shown_size = read_blocks(stream.document(), sources, found);
  result.anchors = apply_ranges(part, found);
  for (const Located& located : found) result.claims.push_back(located.claim);
  return result;
}

}  // namespace runglass::trust
