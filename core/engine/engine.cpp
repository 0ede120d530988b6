#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "base/build.hpp"
#include "base/json_parse.hpp"
#include "connection/history_reader.hpp"
#include "engine/options.hpp"
#include "events/effect_json.hpp"
#include "events/input_json.hpp"
#include "store/served.hpp"
#include "thread/actions.hpp"
#include "thread/decisions.hpp"
#include "thread/inquiry.hpp"
#include "thread/invariants.hpp"
#include "thread/memory.hpp"
#include "thread/progress.hpp"
#include "view/describe.hpp"

namespace runglass {
namespace {

constexpr Duration longest_timer = 2147483647;

}  // namespace

Engine::Engine(std::string_view options_text, std::unique_ptr<Protocol> protocol) : protocol_(std::move(protocol)) {
  const Json options = parse_json(options_text, json_depth_ceiling);
  protocol_name_ = options.string("protocol");
  if (protocol_ == nullptr) protocol_ = make_protocol(protocol_name_);
  fault_ = fault_in_options(options, protocol_.get());
  if (!fault_.empty()) return;
  state_.config = read_config(options, protocol_->traits());
  state_.shared = options["state"];
  protocol_->configure(state_.config, options);
  connection_ = std::make_unique<Connection>(state_, *protocol_);
  connection_->offer_abilities();
  import_history(state_, *protocol_, options["messages"]);
  // History may have calls with no outcome. Without a look-up they are marked as unknown now. With one, they wait for
  // the first input, as a constructor cannot return effects.
  if (!state_.config.can_look_up) pursue_inquiries(state_);
}

std::string Engine::feed(EffectId request, std::string_view bytes, Instant now) {
  if (!fault_.empty()) return {};
  begin_input(now, "stream");
  // A deadline that has passed may change the run, even if these bytes only add text.
  if (state_.now >= wake_at_) state_.run_revised = state_.tree.revision();
  if (state_.memory.is_exceeded(state_.config.limits) && connection_->is_reading(request)) {
    refuse_more_memory(state_);
    return end_input(false);
  }
  connection_->feed(request, bytes);
  if (is_leading() && connection_->is_reading(request)) stored_.live_response().record(request, bytes);
  return end_input(false);
}

std::string Engine::dispatch(std::string_view input_text, Instant now) {
  if (!fault_.empty()) return {};
  begin_input(now, "connection");
  state_.run_revised = state_.tree.revision();
  const Input input = read_input(parse_json(input_text, json_depth_ceiling));
  if (const auto* step = std::get_if<StorageStep>(&input)) {
    if (can_store()) std::visit([this](const auto& each) { take(each); }, *step);
    if (is_leading()) return end_input(std::holds_alternative<storage::Relay>(*step));
    return write_effects(std::exchange(state_.effects, {}), drain_);
  }
  if (can_store() && stored_.role() == StoredThread::Role::following) {
    const auto* const choice = std::get_if<action::SwitchBranch>(std::get_if<Action>(&input));
    if (choice != nullptr && state_.config.follows_server) read_branch(state_, choice->message_id);
    return {};
  }
  if (const auto* report = std::get_if<Report>(&input)) {
    std::visit([this](const auto& each) { take(each); }, *report);
    return end_input(std::holds_alternative<report::Resume>(*report));
  }
  perform(state_, std::get<Action>(input));
  return end_input(true);
}

void Engine::take(const report::Response& response) {
  connection_->on_response(response);
  if (is_leading() && connection_->is_reading(response.id)) {
    stored_.live_response().record_headers(response.id, response.headers);
  }
}

void Engine::take(const report::Loading& loading) { connection_->on_loading(loading); }
void Engine::take(const report::End& end) { connection_->end(end); }
void Engine::take(const report::Released& released) { on_released(state_, released); }

void Engine::take(const report::Reply& reply) {
  if (!connection_->on_reply(reply)) on_reply(state_, reply);
}

void Engine::take(const report::Resume& /*resume*/) {
  connection_->look_for_live_run(false);
  ask_again(state_);
}

void Engine::take(const report::Online& /*online*/) {
  connection_->look_for_live_run(true);
  ask_again(state_);
}

void Engine::take(const report::Tick& /*tick*/) {
  state_.source = "timer";
  wake_at_ = never;
}

void Engine::take(const storage::Load& step) { load(step.entry.string()); }

void Engine::take(const storage::Follow& follow) {
  stored_.follow();
  state_.config.follows_server = follow.server;
  if (follow.server && state_.run.answer != nullptr) state_.tree.show(*state_.run.answer);
}

void Engine::take(const storage::Lead& lead) {
  wake_at_ = never;
  stored_.lead(state_, *connection_, lead.imported);
}

void Engine::take(const storage::Equip& step) {
  serves_devices_ = true;
  if (build::serves_devices) return equip(state_, step);
  fault_ = "This build is for pages.";
}

void Engine::take(const storage::Relay& step) {
  if (build::serves_devices && is_leading()) relay(state_, step);
}

void Engine::take(const storage::Vanish& step) {
  if (build::serves_devices) give_up_call(state_, step.id);
}

void Engine::take(const storage::Recite& /*recite*/) {
  stored_.follow();
  if (build::serves_devices) recite(state_, *protocol_);
}

void Engine::begin_input(Instant now, const char* source) {
  set_time(state_, now);
  state_.source = source;
  connection_->offer_abilities();
}

// Does all that follows from the input, and gives its effects. `awaited` means that a promise in the page waits for
// `settled`, so a run at rest sends that even if the input changed nothing.
std::string Engine::end_input(bool awaited) {
  approve_allowed_calls(state_);
  proceed(state_);
  const bool was_live = state_.run.server_live();
  const std::uint32_t ids_before = state_.ids_made;
  connection_->proceed();
  if (build::serves_devices && serves_devices_) guard_requests(state_);
  // The saved bytes of a response are only for rejoining it. They go once its run is over, or a new request has been
  // made.
  if (is_leading() && (!was_live || state_.ids_made != ids_before)) stored_.live_response().clear();

  set_timer(std::min(next_deadline(state_), connection_->next_deadline()));
  const bool was_settled = std::exchange(settled_, is_settled(state_) && !connection_->is_probing());
  if (settled_ && (awaited || !was_settled)) state_.effects.push_back({0, effect::Settled{}});
  // A stored thread may have been damaged in ways that loading it cannot see.
  if (!has_loaded_) check_invariants(state_);
  return write_effects(std::exchange(state_.effects, {}), drain_);
}

// Every chunk puts off the deadline for silence. Moving the timer each time would cost an effect for each chunk, so it
// is only ever moved earlier, or cleared. A tick that comes too soon just sets it again.
void Engine::set_timer(Instant deadline) {
  if (deadline == wake_at_ || (deadline > wake_at_ && deadline != never)) return;
  const Duration after = deadline == never ? never : std::clamp(deadline - state_.now, 1.0, longest_timer);
  state_.effects.push_back({0, effect::Wake{after}});
  wake_at_ = deadline;
}

// Each use of the stored thread is behind this constant, so that a build for one protocol links none of it.
bool Engine::can_store() { return build::has_everything; }

bool Engine::is_leading() const { return can_store() && stored_.role() == StoredThread::Role::leading; }

void Engine::load(std::string_view entry) {
  has_loaded_ = true;
  if (can_store() && fault_.empty()) fault_ = stored_.load(state_, protocol_name_, entry);
}

std::string Engine::save(bool whole) {
  return can_store() && fault_.empty() ? write_entry(stored_.save(state_, protocol_name_, whole)) : std::string();
}

std::string Engine::copy() {
  return can_store() && fault_.empty() ? write_entry(Archive().save(state_, protocol_name_, true)) : std::string();
}

std::string Engine::write_entry(const Json& entry) const {
  Buffer out(drain_);
  if (entry.present()) entry.write(out);
  return std::string(out);
}

// A stored conversation holds its live response twice: as state, and as the bytes that came. Counting both would halve
// the answer that it can take. So those bytes are left out of the count, up to the size of the limit.
void Engine::report_memory(std::size_t bytes) {
  const std::size_t limit = state_.config.limits.memory_bytes;
  const std::size_t live_response = bytes > limit / 2 ? stored_.live_response().weight() : 0;
  state_.memory.report_use(bytes - std::min({live_response, limit, bytes}));
}

std::string Engine::transitions() const { return describe_transitions(state_).dump(); }

}  // namespace runglass
