#include <emscripten/bind.h>

#include <array>
#include <cstdint>
#include <string>

#include "engine/engine.hpp"
#include "light_class.hpp"

namespace {

// Embind would copy a chunk a byte at a time, so the page writes it here instead.
std::array<char, 65536> inbox;

std::uintptr_t inbox_address() { return reinterpret_cast<std::uintptr_t>(inbox.data()); }
std::size_t inbox_size() { return inbox.size(); }

// An engine with the one view that its JavaScript store follows.
class Bridge {
 public:
  explicit Bridge(const std::string& options) : engine_(options) {}

  std::string fault() { return engine_.fault(); }
  std::string feed(runglass::EffectId request, std::size_t size, double now) {
    return engine_.feed(request, {inbox.data(), size}, now);
  }
  std::string dispatch(const std::string& action, double now) { return engine_.dispatch(action, now); }
  std::string pull() { return engine_.pull(view_); }
  std::string save(bool whole) { return engine_.save(whole); }
  std::string copy() { return engine_.copy(); }
  std::string transitions() { return engine_.transitions(); }

 private:
  runglass::Engine engine_;
  runglass::View view_;
};

Bridge* create(const std::string& options) { return new Bridge(options); }

}  // namespace

EMSCRIPTEN_BINDINGS(engine) {
  using namespace runglass::light_class;
  emscripten::function("inboxAddress", &inbox_address);
  emscripten::function("inboxSize", &inbox_size);
  lifetime<create>("Engine", "Engine.delete");
  method<&Bridge::fault>("Engine.fault");
  method<&Bridge::feed>("Engine.feed");
  method<&Bridge::dispatch>("Engine.dispatch");
  method<&Bridge::pull>("Engine.pull");
  method<&Bridge::save>("Engine.save");
  method<&Bridge::copy>("Engine.copy");
  method<&Bridge::transitions>("Engine.transitions");
}
