#include "inspect/replay.hpp"

#include <algorithm>

#include "base/json_parse.hpp"

namespace runglass {
namespace {

constexpr int waits_max = 16;

}  // namespace

Replay::Replay(std::string_view options, std::uint32_t last_event) : engine_(options), last_event_(last_event) {
  if (parse_json(options, json_depth_ceiling)["logVersion"].count() == 1) migration_.emplace();
}

void Replay::feed(EffectId request, std::string_view bytes, Instant now) {
  over_ = over_ || last_event_ == 0;
  if (migration_ && !over_) request = migrated_stream(request);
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
  if (over_) return;
  now_ = now;
  if (migration_) return dispatch_migrated(parse_json(action, json_depth_ceiling));
  follow(engine_.dispatch(action, now_));
}

void Replay::dispatch_migrated(Json action) {
  if (const EffectId logged = action["id"].count(); logged != 0) {
    const bool is_reply = action.is("type", "reply");
    const EffectId id = is_reply ? migration_->question_for(logged, action) : migrated_stream(logged);
    if (is_reply && id == 0) return;
    action.set_number("id", id);
  }
  follow(engine_.dispatch(action.dump(), now_));
}

// The log shows that a request went, where this core first waits for a cancel's reply or for the user.
EffectId Replay::migrated_stream(EffectId logged) {
  if (logged == 0) return 0;
  for (const char* action : {R"({"type":"tick"})", R"({"type":"confirm"})", R"({"type":"retry"})"}) {
    if (const EffectId id = migration_->stream_for(logged); id != 0) return id;
    request_after(action);
  }
  return migration_->stream_for(logged);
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
    if (migration_) migration_->note_effect(effect);
  }
  return request;
}

}  // namespace runglass
