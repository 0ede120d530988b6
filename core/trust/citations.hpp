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

// Each label of a marker such as [1], [D1, D3] or [2-4]. A label names the source that has it as its `id`. A number
// otherwise counts the sources from 1, unless they number themselves.
std::vector<Binding> bind_marker(std::string_view marker, const Json& sources);

// The URL with a Text Fragment that makes a browser show the passage.
std::string passage_url(std::string_view url, std::string_view passage);

struct Passage {
  markdown::Span span;
  bool quoted;  // The backend gave these words. Otherwise they are only the closest to the claim.
};

// The quote, whatever its case, spacing and punctuation, or else the sentence that is most like the end of `claim`.
std::optional<Passage> find_passage(std::string_view document, std::string_view quote, std::string_view claim);

}  // namespace runglass::trust
