#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "engine/engine.hpp"
#include "support/screen.hpp"
#include "view/view.hpp"

namespace runglass::test {

// Stands in for the TypeScript shell round one engine, which it knows only by the JSON that goes in and out.
// It keeps the clock and the timer, notes each effect, and follows the patches.
class Page {
 public:
  static constexpr double new_year_2027 = 1798761600000;

  // The options are the engine's. The protocol is `ai-sdk` and the thread is `t`, unless they say otherwise.
  explicit Page(const Json& options, const std::vector<std::string>& stored = {}, double time = new_year_2027);

  void dispatch(const Json& action);
  void press(const char* type) { dispatch(Json::typed(type)); }
  void send(std::string_view text) { dispatch(Json::typed("send").set("text", text)); }
  // Request 0 is a stream that the page opened by itself.
  void feed(std::string_view bytes, std::uint32_t request = 0);
  // Moves the clock, and fires the timer each time that it is due.
  void wait(double milliseconds);

  void load(const std::string& entry);
  // Adds what is new to the entries, and gives it. It is empty if there is no news.
  std::string save();
  const std::vector<std::string>& entries() const { return entries_; }
  std::string copy() { return engine_.copy(); }
  const std::string& fault() const { return engine_.fault(); }

  Json snapshot();
  // What a reader that starts now is told, in one patch.
  Json fresh_snapshot();
  // All the patches that `snapshot` has read.
  std::size_t patch_bytes() const { return patch_bytes_; }
  Json transitions() const;
  // Each also has the time at which it came, as `at`, and `aborted` once it is.
  const Json& effects() const { return effects_; }
  Json effects(std::string_view type) const;

  double now;
  // Called with the effects of each input, as an array.
  std::function<void(const Json&)> after_input;

 private:
  void take(const std::string& effects);

  Engine engine_;
  View view_;
  Screen screen_;
  std::size_t patch_bytes_ = 0;
  Json effects_ = Json::array();
  std::vector<std::string> entries_;
  double wake_at_;
};

}  // namespace runglass::test
