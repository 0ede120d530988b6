#include <emscripten/bind.h>

#include <string>

#include "base/json_parse.hpp"
#include "trust/calibration.hpp"
#include "trust/citations.hpp"
#include "trust/edit_ratio.hpp"
#include "trust/memory.hpp"
#include "trust/notifications.hpp"
#include "trust/review.hpp"
#include "trust/support.hpp"
#include "trust/words.hpp"

// Values cross as JSON. web/features/trust/bindings.ts is the other side.
namespace {

using runglass::Json;
using runglass::parse_json;
namespace trust = runglass::trust;
using Text = const std::string&;

std::string assess(Text answer) { return trust::assess(parse_json(answer)).dump(); }

std::string bind_marker(Text marker, Text sources) {
  Json described = Json::array();
  for (const auto& [label, source] : trust::bind_marker(marker, parse_json(sources))) {
    Json& binding = described.add(Json::Kind::object).set("label", label);
    if (source) binding.set_number("source", *source);
  }
  return described.dump();
}

std::string passage_url(Text url, Text passage) { return trust::passage_url(url, passage); }

std::string find_passage(Text document, Text quote, Text claim) {
  const auto found = trust::find_passage(document, quote, claim);
  if (!found) return "null";
  const auto units = [&](std::size_t bytes) { return trust::utf16_size(std::string_view(document).substr(0, bytes)); };
  Json passage;
  passage.set_number("start", units(found->span.begin)).set_number("end", units(found->span.end));
  return passage.set_bool("quoted", found->quoted).dump();
}

double edit_ratio(Text original, Text edited) { return trust::edit_ratio(original, edited).value_or(-1); }

std::string calibrate(Text golden_set) { return trust::calibrate(golden_set).dump(); }

template <Json (*reduce)(Json, const Json&)>
std::string step(Text state, Text action) {
  return reduce(parse_json(state), parse_json(action)).dump();
}

template <Json (trust::Review::*add)(std::string_view)>
std::string add_log(trust::Review& review, Text log) {
  return (review.*add)(log).dump();
}

std::string list(const trust::Review& review, Text query) { return review.list(parse_json(query)).dump(); }
std::string summary(const trust::Review& review) { return review.summary().dump(); }

}  // namespace

EMSCRIPTEN_BINDINGS(trust) {
  emscripten::function("assess", &assess);
  emscripten::function("bindMarker", &bind_marker);
  emscripten::function("passageUrl", &passage_url);
  emscripten::function("findPassage", &find_passage);
  emscripten::function("editRatio", &edit_ratio);
  emscripten::function("calibrate", &calibrate);
  emscripten::function("reduceMemory", &step<trust::reduce_memory>);
  emscripten::function("reduceNotifications", &step<trust::reduce_notifications>);
  emscripten::class_<trust::Review>("Review")
      .constructor()
      .function("addRuns", &add_log<&trust::Review::add_runs>)
      .function("addFeedback", &add_log<&trust::Review::add_feedback>)
      .function("addLabels", &add_log<&trust::Review::add_labels>)
      .function("list", &list)
      .function("summary", &summary);
}
