#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "markdown/node.hpp"

// What a citation points at: a source, and a passage in it.
namespace runglass::trust {

struct Binding {
  std::string label;
  std::optional<std::size_t> source;  // Its place among the sources.
};

// Finds the source for each label of a marker such as [1], [D1, D3] or [2-4]. A label names the source that has it as
// its `id`. Failing that, a number counts the sources from 1, unless some have numbers as their ids.
std::vector<Binding> bind_marker(std::string_view marker, const Json& sources);

// The URL with a Text Fragment that makes a browser show the passage.
std::string passage_url(std::string_view url, std::string_view passage);

struct Passage {
  markdown::Span span;
  bool quoted;  // The backend gave these words. Otherwise they are only the closest to the claim.
};

// Finds the quote, whatever its case, spacing and punctuation. Failing that, it finds the sentence that shares the most
// words with the quote. A source has one quote however many claims cite it, so a sentence elsewhere that is closer to
// the last sentence of `claim` comes before both.
std::optional<Passage> find_passage(std::string_view document, std::string_view quote, std::string_view claim);

}  // namespace runglass::trust
