#include "trust/support.hpp"

#include <iterator>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "trust/claims.hpp"
#include "trust/words.hpp"

namespace runglass::trust {
namespace {

constexpr const char* dialect_names[] = {"commonmark", "gfm", "chat"};
constexpr double supported_score = 0.8;
constexpr double partly_supported_score = 0.5;

std::optional<Level> signalled_level(const Json& signal, const Json& thresholds) {
  if (const std::optional<Level> level = read_level(signal.string("level"))) return level;
  const double score = signal["score"].number(-1);
  if (score < 0 || score > 1) return std::nullopt;
  if (score >= thresholds["supported"].number(supported_score)) return Level::supported;
  return score >= thresholds["partlySupported"].number(partly_supported_score) ? Level::partly_supported
                                                                               : Level::no_source;
}

std::optional<Level> covered_level(std::uint32_t claims, std::uint32_t supported) {
  if (claims == 0) return std::nullopt;
  if (supported == claims) return Level::supported;
  return supported > 0 ? Level::partly_supported : Level::no_source;
}

Json describe(const Claims& found) {
  Json text;
  text.set_number("size", found.shown_size);
  Json& unsupported = text.ensure("unsupported", Json::Kind::array);
  for (const Claim& claim : found.claims) {
    if (claim.supported) continue;
    unsupported.add(Json::Kind::object).set_number("start", claim.shown.begin).set_number("end", claim.shown.end);
  }
  Json& anchors = text.ensure("anchors", Json::Kind::array);
  for (const auto [citation, shown] : found.anchors) {
    anchors.add(Json::Kind::object).set_number("citation", static_cast<double>(citation)).set_number("at", shown);
  }
  return text;
}

}  // namespace

std::optional<Level> read_level(std::string_view name) {
  std::string plain;
  for (const markdown::Span word : split_words(name, Punctuation::dropped)) {
    if (!plain.empty()) plain += '_';
    for (const char c : word.of(name)) plain += ascii::lower(c);
  }
  const std::size_t index = index_in(level_names, plain);
  return index < std::size(level_names) ? std::optional(static_cast<Level>(index)) : std::nullopt;
}

Json assess(const Json& answer) {
  markdown::Options options;
  options.dialect = named(dialect_names, answer.string("dialect"), options.dialect);
  options.depth_max = answer["depth"].count(options.depth_max);

  Json texts = Json::array();
  std::uint32_t claims = 0;
  std::uint32_t supported = 0;
  for (const Json& part : answer["texts"]) {
    const Claims found = find_claims(part, answer["sources"], options);
    for (const Claim& claim : found.claims) {
      ++claims;
      if (claim.supported) ++supported;
    }
    texts.push(describe(found));
  }

  std::optional<Level> level = signalled_level(answer["signal"], answer["thresholds"]);
  if (!level) level = covered_level(claims, supported);
  Json result;
  if (level) result.set("level", level_names[static_cast<std::size_t>(*level)]);
  result.set_number("claims", claims).set_number("supported", supported).set("texts", std::move(texts));
  return result;
}

}  // namespace runglass::trust
