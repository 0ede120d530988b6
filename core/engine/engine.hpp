#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "thread/state.hpp"
#include "view/view.hpp"
#include "wire/connection.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// One conversation: the one door to the core. It does no I/O, and time comes with each input, so the same
// options and inputs always give the same state. Options, actions, effects and patches are JSON.
class Engine {
 public:
  explicit Engine(std::string_view options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Why the options cannot be used, if they cannot. Nothing else may be called then.
  const std::string& fault() const { return fault_; }

  // Both give the effects to carry out, as an array, or nothing if there are none.
  std::string feed(EffectId request, std::string_view bytes, Instant now);
  std::string dispatch(std::string_view action, Instant now);

  std::string pull(View& view) { return view.pull(state_); }
  std::string transitions() const;
  const State& state() const { return state_; }

 private:
  void begin_input(Instant now, const char* source);
  bool report(const Json& action);
  std::string end_input(bool awaited);

  State state_;
  std::unique_ptr<Protocol> protocol_;
  std::unique_ptr<Connection> connection_;
  std::string fault_;
  Instant wake_at_ = never;
  bool settled_ = true;
};

}  // namespace runglass
