// Where the latest turn's time went, by one clock.
#include <algorithm>
#include <array>
#include <utility>

#include "inspect/console/projections.hpp"

namespace runglass {
namespace {

constexpr std::size_t kinds = std::size(span_kind_names);
constexpr std::size_t waterfall_max = 40;

// Where spans overlap, the time goes to the kind that is listed first here.
constexpr std::array<Span::Kind, kinds> precedence = std::to_array(
    {Span::Kind::person, Span::Kind::validation, Span::Kind::tools, Span::Kind::model, Span::Kind::queue});

struct Edge {
  Instant at;
  std::size_t kind;
  int change;
};

// Divides the time from `first` to `last` among the kinds of span, so that overlaps count once. The extra total at the
// end is the time that no span covers.
std::array<Duration, kinds + 1> share_out(const std::vector<const Span*>& spans, Clock clock, Instant first,
                                          Instant last) {
  std::vector<Edge> edges;
  for (const Span* span : spans) {
    const auto kind = static_cast<std::size_t>(span->kind);
    edges.push_back({span->start.*clock, kind, 1});
    edges.push_back({span->end.*clock, kind, -1});
  }
  std::ranges::sort(edges, {}, &Edge::at);
  std::array<Duration, kinds + 1> totals{};
  std::array<int, kinds> open{};
  for (const Edge& edge : edges) {
    const auto owner =
        std::ranges::find_if(precedence, [&open](Span::Kind kind) { return open[static_cast<std::size_t>(kind)] > 0; });
    totals[owner == precedence.end() ? kinds : static_cast<std::size_t>(*owner)] +=
        edge.at - std::exchange(first, edge.at);
    open[edge.kind] += edge.change;
  }
  totals.back() += last - first;
  return totals;
}

}  // namespace

Json project_latency(const Journal& journal, const Privacy& privacy) {
  const Turn& turn = journal.turn();
  const Clock clock = journal.clock();
  const bool timed = turn.first.*clock != never && turn.last.*clock != never;
  const Instant first = timed ? turn.first.*clock : 0;
  const Instant last = timed ? turn.last.*clock : 0;
  const auto length = [clock](const Span* span) { return span->end.*clock - span->start.*clock; };

  std::vector<const Span*> spans;
  double unmeasured = 0;
  for (const Span& span : turn.spans) {
    const bool observed = span.start.*clock >= first && span.end.*clock <= last && length(&span) >= 0;
    if (!observed) ++unmeasured;
    if (observed && length(&span) > 0) spans.push_back(&span);
  }

  Json latency;
  if (timed) latency.set("clock", clock == &Moment::server ? "server" : "page");
  latency.set_number("elapsedMs", last - first).set_number("unmeasuredSpans", unmeasured);
  set_if_seen(latency, "firstTokenMs", turn.first_token.*clock - first);
  const auto totals = share_out(spans, clock, first, last);
  Json& shares = latency.ensure("totals", Json::Kind::object);
  for (std::size_t kind = 0; kind < kinds; ++kind) shares.set_number(span_kind_names[kind], totals[kind]);
  shares.set_number("unobserved", totals.back());

  // The waterfall shows only the longest spans, in the order in which they began.
  const std::size_t shown = std::min(spans.size(), waterfall_max);
  latency.set_number("omittedSpans", static_cast<double>(spans.size() - shown));
  std::ranges::nth_element(spans, spans.begin() + static_cast<std::ptrdiff_t>(shown), {},
                           [&length](const Span* span) { return std::pair(-length(span), span); });
  spans.resize(shown);
  std::ranges::sort(spans);
  Json& waterfall = latency.ensure("spans", Json::Kind::array);
  for (const Span* span : spans) {
    Json& bar = waterfall.add(Json::Kind::object).set("kind", span_kind_names[static_cast<std::size_t>(span->kind)]);
    bar.set_number("startMs", span->start.*clock - first).set_number("durationMs", length(span));
    if (span->row != 0) bar.set("name", project_row(journal, privacy, span->row)["name"]);
  }
  return latency;
}

}  // namespace runglass
