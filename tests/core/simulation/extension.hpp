#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "simulation/claims.hpp"
#include "simulation/rules.hpp"
#include "simulation/scene.hpp"
#include "thread/model_words.hpp"

namespace runglass::simulation {

// Rule 15: each request on a branch extends the last. It reads the history as a model would, in any protocol.
class Extension {
 public:
  Extension(const State& state, const Scene& scene, Rules& rules)
      : state_(state), rules_(rules), is_native_(scene.is_native), is_graph_(scene.is_graph) {}

  void check(const Json& history) {
    Sent now{.claims = Claims(history), .newest = newest_output(*state_.run.answer)};
    for (const char* list : {"messages", "history", "input"}) read(history[list], now.words);
    now.words += history.string("message");
    for (const Message* message : state_.tree.branch()) {
      if (const auto earlier = sent_.find(message->key); earlier != sent_.end())
        compare(earlier->second, now, newest_output(*message) > earlier->second.newest);
    }
    sent_.insert_or_assign(state_.run.answer->key, std::move(now));
  }

 private:
  struct Sent {
    Claims claims;
    std::string words{};  // Prompts, texts, reasoning and the places of calls, in order.
    Key newest = 0;
  };

  static Key newest_output(const Message& answer) {
    Key newest = 0;
    for (const Part* part : answer.parts) {
      if (part->kind == PartKind::text && is_shown(*part)) newest = std::max(newest, part->key);
      if (part->call && is_sent(*part->call) && part->call->origin == Origin::stream)
        newest = std::max(newest, part->key);
    }
    return newest;
  }

  void read(const Json& value, std::string& words) const {
    const bool is_result = value.is("role", "tool") || value.is("type", "tool") || value["tool_use_id"].present();
    if (is_result || value.is("type", "function_call_output")) return;
    if (value["toolCallId"].present() || value["name"].present() || value["function"].present()) {
      // The native protocol keeps a turn's calls apart from its text.
      if (!is_native_) words += "<call>";
      return;
    }
    static constexpr const char* keys[] = {"content", "text", "thinking", "reasoning_content"};
    if (index_in(keys, value.key()) < std::size(keys)) words += value.string();
    for (const Json& child : value) {
      if (child.key() != "metadata") read(child, words);
    }
  }

  static std::string plain(std::string text, bool with_notes) {
    for (const auto& [opening, closing] :
         {std::pair("[The last attempt", "]"), std::pair("[Since these calls", "\n]")}) {
      for (std::size_t at = 0; !with_notes && (at = text.find(opening)) != std::string::npos;)
        text.erase(at, text.find(closing, at) + std::string_view(closing).size() - at);
    }
    std::erase(text, '\n');
    return text;
  }

  // A note may join the last step of a request that had no answer, as nothing has been bound to that.
  void compare(const Sent& earlier, const Sent& now, bool was_answered) {
    // A graph writes its own thread, which such a request may never have reached.
    if (is_graph_ && !was_answered) return;
    auto claim = now.claims.begin();
    for (const Claim& told : earlier.claims) {
      // A denial that the ledger contradicts has to be corrected, and what was signed after it is left out.
      if (told.is_denial() && (claim == now.claims.end() || claim->outcomes != told.outcomes)) return;
      const bool same_call = claim != now.claims.end() && claim->call_id == told.call_id && claim->input == told.input;
      rules_.expect(same_call, "15. A call that was sent has changed", told.call_id);
      if (!same_call) return;
      // An approval is a step on the way to the outcome, and the model never reads it.
      rules_.expect(told.is_approval() || claim->outcomes == told.outcomes, "15. An outcome that was sent has changed",
                    told.call_id);
      ++claim;
    }
    std::string before = plain(earlier.words, was_answered);
    // There the request to go on is no part of the history.
    if (is_native_ && before.ends_with(continue_words)) before.resize(before.size() - continue_words.size());
    rules_.expect(plain(now.words, was_answered).starts_with(before), "15. A request does not extend the last");
  }

  const State& state_;
  Rules& rules_;
  bool is_native_;
  bool is_graph_;
  std::map<Key, Sent> sent_;  // The latest request for each answer.
};

}  // namespace runglass::simulation
