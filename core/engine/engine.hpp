#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "connection/connection.hpp"
#include "store/stored_thread.hpp"
#include "thread/state.hpp"
#include "view/view.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// One conversation: the one door to the core. It does no I/O, and time comes with each input, so the same
// options and inputs always give the same state. Options, actions, effects and patches are JSON.
class Engine {
 public:
  // `protocol` takes the place of the one that the options name.
  explicit Engine(std::string_view options, std::unique_ptr<Protocol> protocol = nullptr);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Why the options or a stored entry cannot be used, if so. The engine does nothing more then.
  const std::string& fault() const { return fault_; }

  // Both give the effects to carry out, as an array, or nothing if there are none.
  std::string feed(EffectId request, std::string_view bytes, Instant now);
  std::string dispatch(std::string_view input_text, Instant now);

  // As the action `load`, for an entry that may be too large to wrap in JSON once more.
  void load(std::string_view entry);

  // What the conversation holds in memory, by the host's count. Without such reports, only the copies that patches
  // make are held to `limits.memoryBytes`.
  void report_memory(std::size_t bytes);
  // From now on, all but the end of a long result goes to `drain`, so that it never has to be in memory as a whole.
  void drain_long_results(Drain drain) { drain_ = std::move(drain); }

  // The patch that brings this view up to date, or nothing if it is.
  std::string pull(View& view) { return fault_.empty() ? view.pull(state_, drain_) : std::string(); }
  // Whether `save`, `copy` and `load` work. A build for one protocol leaves them out.
  static bool can_store();
  // The next stored entry, or nothing if there is no news. The action `load` takes it back.
  std::string save(bool whole);
  // The whole conversation as one entry, for an export. It does not affect what `save` gives next.
  std::string copy();
  std::string transitions() const;
  const State& state() const { return state_; }

 private:
  // One for each kind of input, so that a new kind does not build until it is handled.
  void take(const report::Response& response);
  void take(const report::Loading& loading);
  void take(const report::End& end);
  void take(const report::Reply& reply);
  void take(const report::Released& released);
  void take(const report::Resume& resume);
  void take(const report::Online& online);
  void take(const report::Tick& tick);
  void take(const storage::Load& step);
  void take(const storage::Follow& follow);
  void take(const storage::Lead& lead);
  void take(const storage::Equip& step);
  void take(const storage::Relay& step);
  void take(const storage::Vanish& step);
  void take(const storage::Recite& recite);

  void begin_input(Instant now, const char* source);
  std::string end_input(bool awaited);
  void set_timer(Instant deadline);
  bool is_leading() const;
  std::string write_entry(const Json& entry) const;

  State state_;
  std::unique_ptr<Protocol> protocol_;
  std::unique_ptr<Connection> connection_;
  std::string protocol_name_;
  StoredThread stored_;
  std::string fault_;
  Drain drain_;
  // When the page's timer is set to fire.
  Instant wake_at_ = never;
  // Whether the run was over, or waiting for the user, after the last input.
  bool settled_ = true;
  bool has_loaded_ = false;
  bool serves_devices_ = false;
};

}  // namespace runglass
