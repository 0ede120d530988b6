#include "store/live_response.hpp"

#include <utility>

namespace runglass {
namespace {

constexpr std::size_t item_size_max = 65536;

}  // namespace

void LiveResponse::record_headers(EffectId request, const Json& headers) {
  request_ = request;
  line_.clear();
  add(headers.is_object() ? headers : Json::object());
}

void LiveResponse::record(EffectId request, std::string_view bytes) {
  if (request != request_) record_headers(request, {});
  const std::size_t whole = bytes.find_last_of("\r\n") + 1;
  if (whole > 0) {
    // A string that grows reserves up to twice its size. So once an item is long, a new one is begun.
    const bool is_long = items_.back().string().size() > item_size_max;
    if (saved_ == items_.size() || !items_.back().is_string() || is_long) add(Json::of_string({}));
    items_.edit(items_.size() - 1).append_text(line_.append(bytes.substr(0, whole)));
    line_.clear();
  }
  line_ += bytes.substr(whole);
}

void LiveResponse::clear() {
  cleared_ = cleared_ || saved_ > 0;
  saved_ = 0;
  items_.reset(Json::Kind::array);
}

void LiveResponse::add(const Json& item) {
  if (!item.has_value()) return clear();
  items_.push(item);
}

Json LiveResponse::take_news(bool all) {
  Json news;
  if (std::exchange(cleared_, false) || all) {
    news.push(Json(Json::Kind::null));
    saved_ = 0;
  }
  while (saved_ < items_.size()) news.push(items_.at(saved_++));
  return news;
}

void LiveResponse::play(Connection& connection, bool from_start) const {
  connection.on_response({0, 200, items_.at(0)});
  for (const Json& item : items_) {
    if (item.is_string()) {
      connection.feed(0, item.string());
    } else if (&item != items_.begin()) {
      if (from_start) connection.expect_first_event();
      connection.end({0, "cut"});
      connection.on_response({0, 200, item});
    }
  }
}

}  // namespace runglass
