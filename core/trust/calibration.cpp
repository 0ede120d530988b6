#include "trust/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "trust/json_lines.hpp"
#include "trust/support.hpp"

namespace runglass::trust {
namespace {

constexpr double z_95 = 1.959964;

struct Tally {
  double right = 0;
  double total = 0;
};

struct Estimate {
  double rate;
  double low;
  double high;
};

// Wilson's score interval, which holds for few cases and for rates near 0 or 1.
Estimate estimate(Tally tally) {
  const double rate = tally.right / tally.total;
  const double weight = z_95 * z_95 / tally.total;
  const double centre = (rate + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * rate * (1 - rate) + weight * weight / 4) / (1 + weight);
  return {rate, std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

// Whether Newcombe's 95% interval for the difference lies above 0.
bool is_surely_above(const Estimate& higher, const Estimate& lower) {
  return higher.rate - lower.rate > std::hypot(higher.rate - higher.low, lower.high - lower.rate);
}

// Takes the levels that have cases, from the most support down.
const char* verdict_on(const std::vector<Estimate>& levels) {
  if (levels.size() < 2) return "one_level";
  bool falls = false;
  for (auto upper = levels.begin(); upper != levels.end(); ++upper) {
    for (auto lower = upper + 1; lower != levels.end(); ++lower) {
      if (is_surely_above(*lower, *upper)) return "inverted";
      falls = falls || is_surely_above(*upper, *lower);
    }
  }
  return falls && levels.front().rate > levels.back().rate ? "tracks" : "flat";
}

}  // namespace

Json calibrate(std::string_view golden_set) {
  Tally tallies[std::size(level_names)];
  JsonLines lines(golden_set);
  while (const Json* record = lines.next()) {
    const std::optional<Level> level = read_level(record->string("level"));
    const Json& correct = (*record)["correct"];
    if (!level) {
      lines.refuse(R"("level" must be "supported", "partly_supported" or "no_source".)");
    } else if (correct.kind() != Json::Kind::boolean) {
      lines.refuse(R"("correct" must be true or false, with no quotes.)");
    } else {
      Tally& tally = tallies[static_cast<std::size_t>(*level)];
      ++tally.total;
      if (correct.is_true()) ++tally.right;
    }
  }

  Json levels = Json::array();
  std::vector<Estimate> estimates;
  for (std::size_t index = 0; index < std::size(tallies); ++index) {
    const Tally tally = tallies[index];
    if (tally.total == 0) continue;
    const auto [rate, low, high] = estimates.emplace_back(estimate(tally));
    Json& level = levels.add(Json::Kind::object).set("level", level_names[index]);
    level.set_number("right", tally.right).set_number("total", tally.total);
    level.set_number("accuracy", rate).set_number("low", low).set_number("high", high);
  }
  return Json().set("levels", std::move(levels)).set("verdict", verdict_on(estimates)).set("faults", lines.faults());
}

}  // namespace runglass::trust
