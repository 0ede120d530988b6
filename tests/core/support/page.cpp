#include "support/page.hpp"

#include <algorithm>
#include <limits>

#include "base/json_parse.hpp"

namespace runglass::test {
namespace {

constexpr double no_timer = std::numeric_limits<double>::infinity();

std::string with_defaults(const Json& options, std::size_t entry_count) {
  // A page that opens a stored thread must not make the ids that the page before it made.
  Json all = Json().set("protocol", "ai-sdk").set("threadId", "t").set("seed", "s" + std::to_string(entry_count));
  all.merge(options, false);
  return all.dump();
}

}  // namespace

Page::Page(const Json& options, const std::vector<std::string>& stored, double time)
    : now(time), engine_(with_defaults(options, stored.size())), wake_at_(no_timer) {
  for (const std::string& entry : stored) load(entry);
}

void Page::dispatch(const Json& action) { take(engine_.dispatch(action.dump(), now)); }

void Page::feed(std::string_view bytes, std::uint32_t request) { take(engine_.feed(request, bytes, now)); }

void Page::wait(double milliseconds) {
  const double until = now + milliseconds;
  while (wake_at_ <= until) {
    now = std::max(now, std::exchange(wake_at_, no_timer));
    press("tick");
  }
  now = until;
}

void Page::load(const std::string& entry) {
  entries_.push_back(entry);
  dispatch(Json::typed("load").set("entry", entry));
}

std::string Page::save() {
  std::string entry = engine_.save(false);
  if (!entry.empty()) entries_.push_back(entry);
  return entry;
}

Json Page::snapshot() {
  const std::string patch = engine_.pull(view_);
  patch_bytes_ += patch.size();
  screen_.apply(patch);
  return screen_.snapshot();
}

Json Page::fresh_snapshot() {
  View view;
  Screen screen;
  screen.apply(engine_.pull(view));
  return screen.snapshot();
}

Json Page::transitions() const { return parse_json(engine_.transitions()); }

Json Page::effects(std::string_view type) const {
  Json found = Json::array();
  for (const Json& effect : effects_) {
    if (effect.string("type") == type) found.push(effect);
  }
  return found;
}

void Page::take(const std::string& effects) {
  const Json added = parse_json(effects, json_depth_ceiling);
  for (const Json& effect : added) {
    if (effect.is("type", "wake")) wake_at_ = now + effect["after"].number(no_timer);
    for (std::size_t index = 0; effect.is("type", "abort") && index < effects_.size(); ++index) {
      if (effects_.at(index)["id"] == effect["id"]) effects_.edit(index).set_bool("aborted", true);
    }
    effects_.push(Json(effect).set_number("at", now));
  }
  if (after_input) after_input(added);
}

}  // namespace runglass::test
