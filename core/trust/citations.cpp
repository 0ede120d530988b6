#include "trust/citations.hpp"

#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "markdown/link_syntax.hpp"
#include "trust/sentences.hpp"
#include "trust/words.hpp"

namespace runglass::trust {
namespace {

using markdown::Span;

constexpr std::size_t range_size_max = 20;
// A longer number is a key from a database, and not what a model writes in a marker.
constexpr std::size_t own_number_size_max = 3;
constexpr std::size_t fragment_edge_words = 5;

struct Label {
  std::string_view letters;
  std::size_t number = 0;
};

Label read_label(std::string_view text) {
  Label label{text.substr(0, text.find_first_of("0123456789"))};
  std::from_chars(text.data() + label.letters.size(), text.data() + text.size(), label.number);
  return label;
}

bool numbers_itself(const Json& source) {
  const std::string_view id = source.string("id");
  return !id.empty() && id.size() <= own_number_size_max && std::ranges::all_of(id, ascii::is_digit);
}

Binding bind_label(std::string text, const Json& sources) {
  const Json* const named = std::ranges::find_if(sources, [&](const Json& source) {
    return source.string("id").size() == text.size() && ascii::starts_ignoring_case(source.string("id"), text);
  });
  if (named != sources.end()) return {std::move(text), named - sources.begin()};
  const auto [letters, number] = read_label(text);
  if (!letters.empty() || number == 0 || number > sources.size() || std::ranges::any_of(sources, numbers_itself)) {
    return {std::move(text), std::nullopt};
  }
  return {std::move(text), number - 1};
}

// A dash, a comma and an ampersand are syntax in a Text Fragment, so only letters and digits go as they are.
std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (ascii::is_alphanumeric(c)) {
      encoded += c;
    } else {
      encoded += {'%', "0123456789ABCDEF"[byte >> 4U], "0123456789ABCDEF"[byte & 15U]};
    }
  }
  return encoded;
}

std::vector<std::uint64_t> folded(std::string_view text, const std::vector<Span>& words) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(words.size());
  for (const Span word : words) hashes.push_back(hash_of(markdown::normalized_label(word.of(text))));
  return hashes;
}

std::vector<std::uint64_t> distinct_words(std::string_view text) {
  std::vector<std::uint64_t> hashes = folded(text, split_words(text, Punctuation::dropped));
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

std::optional<Passage> find_quote(std::string_view document, std::string_view quote) {
  const std::vector<Span> words = split_words(document, Punctuation::dropped);
  const std::vector<std::uint64_t> hashes = folded(document, words);
  const auto found = std::ranges::search(hashes, folded(quote, split_words(quote, Punctuation::dropped)));
  if (found.empty()) return std::nullopt;
  return Passage{{words[found.begin() - hashes.begin()].begin, words[found.end() - hashes.begin() - 1].end}, true};
}

std::size_t count_shared(std::string_view text, const std::vector<std::uint64_t>& wanted) {
  return std::ranges::count_if(distinct_words(text),
                               [&](auto word) { return std::ranges::binary_search(wanted, word); });
}

// The sentence that shares the most words with the claim, if that is more than `rival` does.
std::optional<Passage> find_closest(std::string_view document, std::string_view claim, std::string_view rival = {}) {
  const std::vector<std::uint64_t> wanted = distinct_words(claim);
  std::optional<Passage> closest;
  // A word or two in common is chance, and to highlight it would suggest a support that is not there. But
  // both words of a claim that has only two are no chance.
  const std::size_t by_chance = wanted.size() == 2 ? 1 : 2;
  std::size_t most_shared = std::max<std::size_t>({by_chance, wanted.size() / 4, count_shared(rival, wanted)});
  for (const Span sentence : split_sentences(document)) {
    const std::size_t shared = count_shared(sentence.of(document), wanted);
    if (shared <= most_shared) continue;
    most_shared = shared;
    const std::vector<Span> words = split_words(sentence.of(document), Punctuation::kept);
    closest = Passage{{sentence.begin + words.front().begin, sentence.begin + words.back().end}, false};
  }
  return closest;
}

}  // namespace

std::vector<Binding> bind_marker(std::string_view marker, const Json& sources) {
  std::vector<Binding> bindings;
  Span previous;
  for (const Span word : split_words(marker, Punctuation::dropped)) {
    const Label from = read_label(previous.of(marker));
    const Label to = read_label(word.of(marker));
    const bool is_range = Span{previous.end, word.begin}.of(marker).starts_with('-');
    if (is_range && to.number - from.number <= range_size_max) {
      for (std::size_t number = from.number + 1; number < to.number; ++number) {
        bindings.push_back(bind_label(concat({from.letters, std::to_string(number)}), sources));
      }
    }
    const std::string_view implied = is_range && to.letters.empty() ? from.letters : "";
    bindings.push_back(bind_label(concat({implied, word.of(marker)}), sources));
    previous = word;
  }
  return bindings;
}

std::string passage_url(std::string_view url, std::string_view passage) {
  // A browser matches whole words within one block, and providers cut a long passage short with dots.
  const bool is_cut = passage.ends_with("...") || passage.ends_with("…");
  std::vector<Span> words = split_words(passage, Punctuation::dropped);
  if (is_cut && !words.empty()) words.pop_back();
  const bool is_web = ascii::starts_ignoring_case(url, "http") || url.find(':') == std::string_view::npos;
  if (words.empty() || !is_web || url.find(":~:") != std::string_view::npos) return std::string(url);

  const auto line_of = [&](std::size_t first, std::size_t last) {
    return Span{words[first].begin, words[last].end}.of(passage);
  };
  const auto is_one_line = [](std::string_view text) { return text.find('\n') == std::string_view::npos; };
  const std::size_t last = words.size() - 1;
  const std::string prefix = concat({url, url.find('#') == std::string_view::npos ? "#" : "", ":~:text="});
  if (words.size() <= 2 * fragment_edge_words && is_one_line(line_of(0, last))) {
    return prefix + percent_encoded(line_of(0, last));
  }
  std::size_t head = std::min(fragment_edge_words - 1, last);
  while (!is_one_line(line_of(0, head))) --head;
  std::size_t tail = std::max(head + 1, words.size() - std::min(words.size(), fragment_edge_words));
  while (!is_one_line(line_of(tail, last))) ++tail;
  return concat({prefix, percent_encoded(line_of(0, head)), ",", percent_encoded(line_of(tail, last))});
}

std::optional<Passage> find_passage(std::string_view document, std::string_view quote, std::string_view claim) {
  const std::vector<Span> sentences = split_sentences(claim);
  const std::string_view sentence = sentences.empty() ? "" : sentences.back().of(claim);
  const std::optional<Passage> quoted = find_quote(document, quote);
  const std::optional<Passage> closer = find_closest(document, sentence, quote);
  const bool is_in_quote =
      closer && quoted && closer->span.begin < quoted->span.end && quoted->span.begin < closer->span.end;
  if (closer && !is_in_quote) return closer;
  return quoted ? quoted : find_closest(document, quote);
}

}  // namespace runglass::trust
