#include "inspect/watch.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/json_parse.hpp"
#include "connection/stream_reader.hpp"
#include "wire/native/native.hpp"

namespace runglass {

// Lives while a decoder translates one event of its protocol. It passes each resulting event on to the reader, and
// tells the journal of those that were not repeats.
class Watch::Relay final : public EventSink {
 public:
  // The cast is safe because only a StreamReader calls `decode`.
  Relay(Watch& watch, const Json& wire, EventSink& sink) : watch_(watch), reader_(static_cast<StreamReader&>(sink)) {
    watch_.journal_.begin_wire_event(wire);
  }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { watch_.record_changes(); }

  void emit(const Event& event) override {
    const std::size_t news = reader_.news();
    reader_.emit(event);
    if (reader_.news() > news) watch_.journal_.note(event);
  }
  void merge_history(const Json& messages, bool prune) override { reader_.merge_history(messages, prune); }

 private:
  Watch& watch_;
  StreamReader& reader_;
};

// The native decoder holds events back to put them in order. The journal must see each when its turn comes, in `read`.
class Watch::WatchedNative final : public Native {
 public:
  explicit WatchedNative(Watch& watch) : watch_(watch) {}

  void decode(std::string_view name, const Json& data, EventSink& sink) override {
    Native::decode(name, data, sink);
    watch_.journal_.note_arrival(data["sequence"].count());
  }

 private:
  void read(const Json& event, EventSink& sink) override {
    Relay relay(watch_, event, sink);
    Native::read(event, relay);
  }

  Watch& watch_;
};

// Wraps any other protocol. It changes only `decode`.
class Watch::WatchedProtocol final : public Protocol {
 public:
  WatchedProtocol(Watch& watch, std::unique_ptr<Protocol> inner) : watch_(watch), inner_(std::move(inner)) {}

  void decode(std::string_view name, const Json& data, EventSink& sink) override {
    Relay relay(watch_, data, sink);
    inner_->decode(name, data, relay);
  }

  Traits traits() const override { return inner_->traits(); }
  void configure(const Config& config, const Json& options) override { inner_->configure(config, options); }
  void begin_response(RequestKind kind) override { inner_->begin_response(kind); }
  void begin_body(bool sent_cursor) override { inner_->begin_body(sent_cursor); }
  std::string_view cursor(std::string_view last_event_id) const override { return inner_->cursor(last_event_id); }
  void read_headers(const Json& headers) override { inner_->read_headers(headers); }
  void close(EventSink& sink) override { inner_->close(sink); }
  void end_of_body(EventSink& sink) override { inner_->end_of_body(sink); }
  void read_history(const Json& messages, EventSink& sink) const override { inner_->read_history(messages, sink); }
  Request encode(const State& state) const override { return inner_->encode(state); }
  OwnRequest thread_request(const State& state) const override { return inner_->thread_request(state); }
  const Json& read_thread(const Json& answer) override { return inner_->read_thread(answer); }
  void forget_thread() override { inner_->forget_thread(); }
  OwnRequest cancel_request() const override { return inner_->cancel_request(); }
  OwnRequest resume_request() const override { return inner_->resume_request(); }
  OwnRequest status_request() const override { return inner_->status_request(); }
  bool confirms_stop(const Json& answer) const override { return inner_->confirms_stop(answer); }
  void read_status(const Json& answer, EventSink& sink) override { inner_->read_status(answer, sink); }

 private:
  Watch& watch_;
  std::unique_ptr<Protocol> inner_;
};

Watch::Watch(std::string_view options, const Json& settings)
    : engine_(options, watched_protocol(options)),
      journal_(engine_.state()),
      privacy_(settings),
      parked_after_(settings["parkedAfterMs"].number(never)),
      long_run_(settings["longRunMs"].number(never)) {
  if (settings["tail"].present()) tail_.emplace(journal_, settings["tail"]["colours"].is_true());
}

std::unique_ptr<Protocol> Watch::watched_protocol(std::string_view options) {
  const std::string name(parse_json(options, json_depth_ceiling).string("protocol"));
  if (name == "native") return std::make_unique<WatchedNative>(*this);
  std::unique_ptr<Protocol> inner = make_protocol(name);
  return inner ? std::make_unique<WatchedProtocol>(*this, std::move(inner)) : nullptr;
}

void Watch::feed(EffectId request, std::string_view bytes, Instant now) {
  if (!fault().empty()) return;
  engine_.feed(request, bytes, now);
  record_changes();
}

void Watch::dispatch(std::string_view action, Instant now) {
  engine_.dispatch(action, now);
  record_changes();
}

void Watch::record_changes() {
  journal_.catch_up();
  if (tail_) tail_->follow(journal_, privacy_);
}

void Watch::mark_seen(std::string_view tool_call_id) {
  if (const Part* part = engine_.state().tree.find_shown_call(tool_call_id)) seen_.insert(part->key);
}

bool Watch::take_notice() {
  const State& state = engine_.state();
  const std::size_t from = std::exchange(noticed_, state.transitions.size());
  if (is_working(state.run) || !(state.now - journal_.turn().first.page >= long_run_)) return false;
  return std::ranges::any_of(std::span(state.transitions).subspan(from), [](const Transition& change) {
    return change.call == nullptr && change.source != std::string_view("user");
  });
}

std::string Watch::take_tail(bool is_last) {
  if (!tail_) return {};
  if (is_last) tail_->end_line();
  return tail_->take();
}

}  // namespace runglass
