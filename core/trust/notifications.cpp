#include "trust/notifications.hpp"

#include <algorithm>

#include "base/url_policy.hpp"

namespace runglass::trust {
namespace {

constexpr std::uint32_t daily_budget = 3;
constexpr std::size_t digest_size_max = 200;
constexpr std::size_t remembered_ids_max = 1000;

Json& list_in(Json& state, const char* name) { return state.ensure(name, Json::Kind::array); }

bool holds(const Json& list, const Json& value) { return std::ranges::find(list, value) != list.end(); }

void push_bounded(Json& list, Json value, std::size_t size_max) {
  if (list.push(std::move(value)).size() > size_max) list.remove(0);
}

void remove_where(Json& state, const char* field, const Json& value) {
  for (const char* name : {"shown", "digest"}) {
    Json& list = list_in(state, name);
    for (std::size_t index = list.size(); index-- > 0;) {
      if (list.at(index)[field] == value) list.remove(index);
    }
  }
}

// Adds one to `sent` or `clicked`, for the notification's type and the hour at which it was sent.
void tally(Json& state, const Json& notification, const char* what) {
  Json& rows = list_in(state, "tallies");
  Json key = notification.pick({"type", "hour"});
  const std::size_t index =
      std::ranges::find_if(rows, [&](const Json& row) { return row.pick({"type", "hour"}) == key; }) - rows.begin();
  if (index == rows.size()) rows.push(key.set_number("sent", 0).set_number("clicked", 0));
  Json& row = rows.edit(index);
  row.set_number(what, row[what].number() + 1);
  row.set_number("rate", row["clicked"].number() / std::max(1.0, row["sent"].number()));
}

const char* offer(Json& state, const Json& action) {
  Json notification = action["notification"].pick({"id", "type", "category", "title", "body", "url"});
  for (const char* field : {"id", "type", "title"}) {
    if (notification.string(field).empty()) return "invalid";
  }
  if (notification.string("category").empty()) notification.set("category", action["notification"]["type"]);
  if (!notification["url"].is_string() || !SafeUrl::admit(notification.string("url"))) notification.erase("url");
  notification.set("hour", action["hour"]);

  if (holds(state["seen"], notification["id"])) return "duplicate";
  push_bounded(list_in(state, "seen"), notification["id"], remembered_ids_max);
  if (holds(state["muted"], notification["category"])) return "muted";
  // Only a later day renews the budget, so moving to an earlier time zone does not.
  if (action.string("day") > state.string("day")) state.set("day", action["day"]).set_number("spent", 0);
  if (state["spent"].count() >= action["budget"].count(daily_budget)) {
    push_bounded(list_in(state, "digest"), std::move(notification), digest_size_max);
    return "digest";
  }
  state.set_number("spent", state["spent"].count() + 1);
  tally(state, notification, "sent");
  push_bounded(list_in(state, "shown"), std::move(notification), digest_size_max);
  return "shown";
}

void set_muted(Json& state, const Json& category, bool muted) {
  Json& list = list_in(state, "muted");
  const std::size_t index = std::ranges::find(list, category) - list.begin();
  if (index < list.size()) list.remove(index);
  if (!muted) return;
  list.push(category);
  remove_where(state, "category", category);
}

}  // namespace

Json reduce_notifications(Json state, const Json& action) {
  if (!state.is_object()) state = Json::object();
  for (const char* name : {"shown", "digest", "muted", "tallies"}) list_in(state, name);
  const std::string_view type = action.string("type");
  if (type == "offer") state.set("delivery", offer(state, action));
  if (type == "click") {
    const Json shown = state["shown"];
    for (const Json& notification : shown) {
      if (notification["id"] == action["id"]) tally(state, notification, "clicked");
    }
  }
  if (type == "click" || type == "dismiss") remove_where(state, "id", action["id"]);
  if (type == "mute" || type == "unmute") set_muted(state, action["category"], type == "mute");
  if (type == "clearDigest") state.set("digest", Json::array());
  return state;
}

}  // namespace runglass::trust
