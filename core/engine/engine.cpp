#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "base/build.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "engine/options.hpp"
#include "store/recovery.hpp"
#include "thread/actions.hpp"
#include "thread/calls.hpp"
#include "thread/inquiry.hpp"
#include "thread/memory.hpp"
#include "thread/progress.hpp"
#include "thread/unsettled.hpp"
#include "view/describe.hpp"
#include "wire/history_reader.hpp"

namespace runglass {
namespace {

constexpr Duration longest_timer = 2147483647;

// A request's body, which holds the whole conversation, is on a line of its own. A page can post it unparsed.
std::string write_effects(std::vector<Effect>& effects, const Drain& drain) {
  if (effects.empty()) return {};
  Buffer out(drain);
  for (Effect& effect : effects) {
    Json& fields = effect.fields.set("type", effect_type_names[static_cast<std::size_t>(effect.type)]);
    if (effect.id != 0) fields.set_number("id", effect.id);
    const Json body =
        effect.type == EffectType::fetch && fields["body"].present() ? fields.remove(fields.find("body")) : Json();
    out += out.size() == 0 ? "[" : ",";
    fields.write(out);
    if (!body.present()) continue;
    out.pop_back();
    body.write(out += ",\"body\":\n");
    out += "\n}";
  }
  effects.clear();
  return std::string(out += "]");
}

// The page could not write the action as JSON, and says why. Or it did, and the text cannot be read.
void refuse_unusable(State& state, const Json& action) {
  const std::string_view reason = action.present() ? action.string("unusable") : "it is not JSON, or nested too deeply";
  diagnose(state, "action_not_allowed", concat({"Nothing was done on '", action.string("type"), "': ", reason, "."}));
}

}  // namespace

Engine::Engine(std::string_view options_text, std::unique_ptr<Protocol> protocol) : protocol_(std::move(protocol)) {
  const Json options = parse_json(options_text, json_depth_ceiling);
  protocol_name_ = options.string("protocol");
  if (protocol_ == nullptr) protocol_ = make_protocol(protocol_name_);
  if (!options.present()) {
    fault_ = "The options are nested too deeply.";
  } else if (protocol_ == nullptr) {
    fault_ = concat(
        {"There is no protocol named ", options["protocol"].dump(), ". This build has ", built_protocols(), "."});
  } else if (options["messages"].has_value() && !options["messages"].is_array()) {
    fault_ = "`messages` must be an array.";
  }
  if (!fault_.empty()) return;
  state_.config = read_config(options);
  state_.shared = options["state"];
  protocol_->configure(state_.config, options);
  connection_ = std::make_unique<Connection>(state_, *protocol_);
  import_history(state_, *protocol_, options["messages"]);
  // With a way to ask, open outcomes wait for the first input, so that making an engine has no effect.
  if (!state_.config.can_look_up) pursue_inquiries(state_);
}

std::string Engine::feed(EffectId request, std::string_view bytes, Instant now) {
  if (!fault_.empty()) return {};
  begin_input(now, "stream");
  if (state_.now >= wake_at_) state_.run_revised = state_.tree.revision();
  if (state_.memory.is_exceeded(state_.config.limits) && connection_->is_reading(request)) {
    refuse_more_memory(state_);
    return end_input(false);
  }
  connection_->feed(request, bytes);
  if (is_leading() && connection_->is_reading(request)) archive_.tape().record(request, bytes);
  return end_input(false);
}

std::string Engine::dispatch(std::string_view action_text, Instant now) {
  if (!fault_.empty()) return {};
  begin_input(now, "connection");
  state_.run_revised = state_.tree.revision();
  const Json action = parse_json(action_text, json_depth_ceiling);
  if (keep(action)) return is_leading() ? end_input(false) : std::string();
  if (report(action)) return end_input(action.is("type", "resume"));
  state_.memory.renew();
  if (action.present() && !action["unusable"].present()) {
    perform(state_, named(action_type_names, action.string("type"), ActionType::unknown), action);
  } else {
    refuse_unusable(state_, action);
  }
  return end_input(true);
}

bool Engine::can_store() { return build::has_everything; }

void Engine::load(std::string_view entry) {
  if (!can_store() || !fault_.empty()) return;
  keeping_ = Keeping::following;
  state_.run_revised = state_.tree.revision();
  state_.memory.renew_for_loading(state_.config.limits);
  fault_ = archive_.load(state_, protocol_name_, entry);
  state_.memory.renew();
}

// A stored conversation also holds the bytes of its live response, until the run ends. Counting them would halve the
// size of the answer that it can take, so they may have as much again.
void Engine::report_memory(std::size_t bytes) {
  const std::size_t limit = state_.config.limits.memory_bytes;
  const std::size_t live_response = bytes > limit / 2 ? archive_.tape().weight() : 0;
  state_.memory.report_use(bytes - std::min({live_response, limit, bytes}));
}

std::string Engine::save(bool whole) {
  return can_store() && fault_.empty() ? write_entry(archive_.save(state_, protocol_name_, whole)) : std::string();
}

std::string Engine::copy() {
  return can_store() && fault_.empty() ? write_entry(Archive().save(state_, protocol_name_, true)) : std::string();
}

std::string Engine::write_entry(const Json& entry) const {
  Buffer out(drain_);
  if (entry.present()) entry.write(out);
  return std::string(out);
}

bool Engine::is_leading() const { return can_store() && keeping_ == Keeping::leading; }

// What the page does about storing. True for that, and for whatever a follower ignores.
bool Engine::keep(const Json& action) {
  if (!can_store()) return false;
  if (action.is("type", "load")) {
    load(action.string("entry"));
  } else if (action.is("type", "follow")) {
    keeping_ = Keeping::following;
  } else if (action.is("type", "lead")) {
    keeping_ = Keeping::leading;
    state_.config.saves_first = true;
    state_.source = "reload";
    wake_at_ = never;
    forget_finished_run(state_);  // Not worth saving, so that opening a thread at rest writes nothing.
    archive_.mark_saved(state_);
    if (action["imported"].is_true()) disarm(state_);
    recover(state_, *connection_, archive_.tape());
  } else {
    return keeping_ == Keeping::following;
  }
  return true;
}

// A page that stores the conversation holds these back until it has saved that they happened.
void Engine::mark_unrepeatable() {
  const bool posts_approval = std::ranges::any_of(
      state_.questions, [](const Part* part) { return part->call->approval.delivery == Approval::Delivery::posted; });
  for (Effect& effect : state_.effects) {
    const bool posts = effect.type == EffectType::fetch && posts_approval;
    effect.fields.set_if_true("once",
                              posts || effect.type == EffectType::run_tool || effect.type == EffectType::undo_tool);
  }
}

// What the page says of its effects and surroundings, as against what the user does.
bool Engine::report(const Json& action) {
  const std::string_view type = action.string("type");
  const EffectId id = action["id"].count();
  if (type == "response") {
    connection_->on_response(id, action["status"].count(), action["headers"]);
    if (is_leading() && connection_->is_reading(id)) archive_.tape().record_headers(id, action["headers"]);
  } else if (type == "end") {
    connection_->end(id, action["error"]);
  } else if (type == "released") {
    release_calls(state_, id);
    if (state_.run.responding && state_.run.status != RunStatus::waiting) show_progress(state_);
  } else if (type == "loading") {
    connection_->on_loading(id, action);
  } else if (type == "reply") {
    if (!connection_->on_reply(id, action)) on_reply(state_, id, action);
  } else if (type == "resume" || type == "online") {
    connection_->look_for_live_run(type == "online");
    repeat_failed_cancels(state_);
    if (state_.config.can_look_up) hasten_inquiries(state_, true);
  } else if (type == "tick") {
    state_.source = "timer";
    wake_at_ = never;
  } else {
    return false;
  }
  return true;
}

void Engine::begin_input(Instant now, const char* source) {
  set_time(state_, now);
  state_.source = source;
  connection_->offer_abilities();
}

// `awaited` inputs always hear `settled`, even if they changed nothing.
std::string Engine::end_input(bool awaited) {
  proceed(state_);
  if (is_leading() && !state_.run.server_live) archive_.tape().clear();
  const std::uint32_t ids_before = state_.ids_made;
  connection_->proceed();
  // A request that names a new run has gone, so the stream of the last one is no longer the live one.
  if (is_leading() && state_.ids_made != ids_before) archive_.tape().clear();
  if (is_leading()) mark_unrepeatable();

  // The timer is moved only to an earlier time, so a chunk costs none. Waking early does no harm.
  const Instant deadline = std::min(next_deadline(state_), connection_->next_deadline());
  if (deadline < wake_at_ || (deadline == never && wake_at_ != never)) {
    Json fields;
    if (deadline != never) fields.set_number("after", std::clamp(deadline - state_.now, 1.0, longest_timer));
    state_.effects.push_back({EffectType::wake, 0, std::move(fields)});
    wake_at_ = deadline;
  }
  const bool was_settled = std::exchange(settled_, is_settled(state_) && !connection_->is_probing());
  if (settled_ && (awaited || !was_settled)) state_.effects.push_back({EffectType::settled, 0, {}});
  return write_effects(state_.effects, drain_);
}

std::string Engine::transitions() const { return describe_transitions(state_).dump(); }

}  // namespace runglass
