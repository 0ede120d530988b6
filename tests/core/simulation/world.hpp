#pragma once

#include <algorithm>
#include <string>

#include "simulation/backend.hpp"
#include "simulation/page.hpp"
#include "simulation/scene.hpp"
#include "simulation/traffic.hpp"
#include "simulation/user.hpp"

namespace runglass::simulation {

// Gives the user, the backend, the network and the clock their turns around a page. The seed decides all that they do.
class World {
 public:
  // `log` gets every input and effect.
  explicit World(std::uint32_t seed, std::string* log = nullptr) : scene_(seed, log) {}

  // The first rule that was broken, if any.
  std::string play() {
    if (scene_.is_stored) page_.dispatch(Json::typed("lead"));
    for (int turn = 0; turn < turns && rules_.apply(); ++turn) take_turn();
    if (rules_.apply()) heal();
    return rules_.broken();
  }

 private:
  static constexpr int turns = 150;

  void take_turn() {
    const std::uint32_t choice = dice_.below(14);
    if (choice < 2) act(press_something(state_, ledger_, dice_));
    for (std::uint32_t left = choice >= 2 && choice < 7 ? 1 + dice_.below(4) : 0; left > 0; --left) backend_.work();
    if (choice >= 7 && choice < 13) traffic_.serve_one();
    if (choice == 13) pass_time(dice_.one_in(10) ? 40000 : dice_.below(1500));
    if (dice_.one_in(100)) page_.dispatch(Json::typed("online"));
    if (scene_.has_lookup && !scene_.is_native && dice_.one_in(25)) backend_.approve_elsewhere();
    if (dice_.one_in(60)) backend_.kill();
    if (dice_.one_in(200)) page_.set_clock_back();
    if (scene_.is_stored && dice_.one_in(4)) page_.save();
    if (scene_.is_stored && dice_.one_in(40)) {
      page_.save();
      traffic_.reload();
    }
    if (dice_.one_in(8)) page_.check_view();
  }

  void pass_time(Duration duration) {
    page_.pass_time(duration);
    traffic_.check_silence();
  }

  // The rules about what an action must bring about.

  void act(const Json& action) {
    const bool stops = action.is("type", "stop") && state_.run.responding() &&
                       state_.connection == ConnectionStatus::live && !traffic_.waits_for_store();
    const bool must_ask = passes_an_effect_unasked(action);
    const std::size_t messages = state_.tree.messages().size();
    const bool waives = action.is("type", "confirm") && state_.confirmation && state_.confirmation->unsettled;
    for (auto& [id, earlier] : ledger_.runs) earlier.waived = earlier.waived || waives;
    const char* way = scene_.has_cancel ? "cancel" : scene_.is_graph && traffic_.has_response() ? "call" : "abort";
    const Json effects = page_.dispatch(action);
    const auto reaches = [way](const Json& effect) { return effect.is("type", way); };
    rules_.expect(!stops || std::ranges::any_of(effects, reaches), "4. Stop does not reach the backend");
    rules_.expect(!must_ask || state_.tree.messages().size() == messages, "6. An effect is passed without asking");
  }

  // A confirmation is good only for the calls that its question named.
  bool passes_an_effect_unasked(const Json& action) const {
    if (action.is("type", "confirm") && state_.confirmation && state_.confirmation->type() != ActionType::retry)
      return rules_.passes_an_effect(state_.tree.find_message(state_.confirmation->message_id),
                                     state_.confirmation->calls);
    if (!action.is("type", "regenerate") && !action.is("type", "edit")) return false;
    const Json& id = action["messageId"];
    return rules_.passes_an_effect(id.present() ? state_.tree.find_message(id.string()) : &state_.tree.leaf(), {});
  }

  // Once the faults stop, everything comes to rest, and a new message is answered.

  void heal() {
    scene_.faulty = false;
    settle();
    page_.dispatch(Json::typed("online"));
    settle();
    const std::string earlier_run = state_.run.id;
    page_.dispatch(Json::typed("send").set("text", "Bye").set("whenWorking", "interrupt"));
    settle();
    rules_.expect(state_.run.id != earlier_run, "A new message is not sent");
    if (state_.run.status == RunStatus::error)
      rules_.expect(is_backends_doing(state_.run.error), "A run fails with no fault", state_.run.error.string("code"));
    for (const Part* part : state_.open_calls) {
      if (part->call->status != ToolStatus::cancelling) continue;
      const bool can_ask = state_.config.can_look_up && !part->call->on_page();
      rules_.expect(part->call->outcome_unknown() && !can_ask, "3. A call is left cancelling", part->id);
    }
    for (const auto& message : state_.tree.messages())
      rules_.expect(!message->feedback.is("status", "sending"), "9. Feedback is neither confirmed nor rolled back");
    page_.check_view();
  }

  static bool is_backends_doing(const Json& error) {
    return error.is("message", "Oops") || error.is("code", "cut_short") || error.is("code", "empty_answer");
  }

  // Time passes only when nothing else can happen.
  void settle() {
    for (int round = 0; round < 2000 && rules_.apply(); ++round) {
      const std::size_t inputs = page_.inputs();
      const bool worked = backend_.work();
      traffic_.serve_all();
      if (worked || page_.inputs() > inputs) continue;
      if (page_.wake_at() == never) {
        // With no way to resume, a native stream that lost an event stays `gap` or `stale` while its run asks.
        const bool waits = scene_.is_native && !scene_.has_resume && state_.run.responding() &&
                           state_.connection != ConnectionStatus::live && !ledger_.runs.at(state_.run.id).asks.empty();
        return rules_.expect((waits || !is_working(state_.run)) && state_.run.stop != StopStatus::requested,
                             "The run never ends");
      }
      pass_time(page_.wake_at() - page_.now());
    }
    rules_.expect(false, "Work never ends");
  }

  Scene scene_;
  Backend backend_{scene_};
  Page page_{scene_, [this](const Json& effect) { traffic_.take(effect); }};
  Traffic traffic_{scene_, page_, backend_};
  Dice& dice_ = scene_.dice;
  Ledger& ledger_ = scene_.ledger;
  const State& state_ = page_.state();
  Rules& rules_ = page_.rules();
};

}  // namespace runglass::simulation
