#include "trust/notifications.hpp"

#include <algorithm>
#include <utility>

#include "base/url_policy.hpp"

namespace runglass::trust {
namespace {

constexpr std::uint32_t daily_budget = 3;
constexpr std::size_t digest_size_max = 200;
constexpr std::size_t remembered_ids_max = 1000;

// Each list of unread notifications, and where those of a muted category wait until it is unmuted.
constexpr std::pair<const char*, const char*> unread_lists[] = {{"shown", "mutedShown"}, {"digest", "mutedDigest"}};

Json& list_in(Json& state, const char* name) { return state.ensure(name, Json::Kind::array); }

bool holds(const Json& list, const Json& value) { return std::ranges::find(list, value) != list.end(); }

void push_bounded(Json& list, Json value, std::size_t size_max) {
  if (list.push(std::move(value)).size() > size_max) list.remove(0);
}

// Takes the notifications with this value out of the list, and gives them in their order.
Json take_where(Json& state, const char* list, const char* field, const Json& value) {
  Json kept = Json::array();
  Json taken = Json::array();
  for (const Json& notification : state.member(list)) (notification[field] == value ? taken : kept).push(notification);
  state.set(list, std::move(kept));
  return taken;
}

void remove(Json& state, const Json& id) {
  for (const auto& [visible, hidden] : unread_lists) {
    for (const char* name : {visible, hidden}) take_where(state, name, "id", id);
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
  if (muted) list.push(category);
  for (const auto& [visible, hidden] : unread_lists) {
    const Json moved = take_where(state, muted ? visible : hidden, "category", category);
    for (const Json& each : moved) push_bounded(list_in(state, muted ? hidden : visible), each, digest_size_max);
  }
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
  if (type == "click" || type == "dismiss") remove(state, action["id"]);
  if (type == "mute" || type == "unmute") set_muted(state, action["category"], type == "mute");
  if (type == "clearDigest") state.set("digest", Json::array());
  return state;
}

}  // namespace runglass::trust
