#include "inspect/replay.hpp"

#include <algorithm>

#include "base/json_parse.hpp"

namespace runglass {
namespace {

constexpr int waits_max = 16;

}  // namespace

Replay::Replay(std::string_view options, std::uint32_t last_event) : engine_(options), last_event_(last_event) {}

void Replay::feed(EffectId request, std::string_view bytes, Instant now) {
  over_ = over_ || last_event_ == 0;
  while (!over_ && !bytes.empty()) {
    // An event takes at least a byte, so only a chunk that is longer than the events left can hold the last one.
    const bool may_end = bytes.size() >= last_event_ - state().events;
    const std::size_t size = may_end ? std::min(bytes.find_first_of("\r\n"), bytes.size() - 1) + 1 : bytes.size();
    follow(engine_.feed(request, bytes.substr(0, size), now_ = now));
    bytes.remove_prefix(size);
    over_ = state().events >= last_event_;
  }
}

void Replay::dispatch(std::string_view action, Instant now) {
  if (!over_) follow(engine_.dispatch(action, now_ = now));
}

Json Replay::request_after(std::string_view action) {
  Json request = follow(engine_.dispatch(action, now_));
  for (int waits = 0; !request.present() && wake_at_ != never && waits < waits_max; ++waits) {
    now_ = wake_at_;
    wake_at_ = never;
    request = follow(engine_.dispatch(R"({"type":"tick"})", now_));
  }
  return request;
}

// Keeps the timer, and gives the request among the effects.
Json Replay::follow(const std::string& effects) {
  Json request;
  for (const Json& effect : parse_json(effects, json_depth_ceiling)) {
    if (effect.is("type", "wake")) wake_at_ = now_ + effect["after"].number(never);
    if (effect.is("type", "fetch")) request = effect;
  }
  return request;
}

}  // namespace runglass
