#include <emscripten/bind.h>

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "engine/engine.hpp"
#include "light_class.hpp"

namespace {

// Embind would copy a chunk a byte at a time, so the page writes it here instead.
std::array<char, 65536> inbox;

std::uintptr_t inbox_address() { return reinterpret_cast<std::uintptr_t>(inbox.data()); }
std::size_t inbox_size() { return inbox.size(); }

// Embind would copy a result, and go over it twice in JavaScript. The page reads it here instead, up to its NUL.
std::uintptr_t in_outbox(std::string text) {
  static std::string outbox;
  outbox = std::move(text);
  return outbox.empty() ? 0 : reinterpret_cast<std::uintptr_t>(outbox.data());
}

// An engine with the one view that its JavaScript store follows.
class Bridge {
 public:
  explicit Bridge(const std::string& options) : engine_(options) {}

  auto fault() { return in_outbox(engine_.fault()); }
  auto feed(runglass::EffectId request, std::size_t size, double now) {
    return in_outbox(engine_.feed(request, {inbox.data(), size}, now));
  }
  auto dispatch(const std::string& action, double now) { return in_outbox(engine_.dispatch(action, now)); }
  auto pull() { return in_outbox(engine_.pull(view_)); }
  auto save(bool whole) { return in_outbox(engine_.save(whole)); }
  auto copy() { return in_outbox(engine_.copy()); }
  auto transitions() { return in_outbox(engine_.transitions()); }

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
  emscripten::function("canStore", &runglass::Engine::can_store);
  lifetime<create>("Engine", "Engine.delete");
  method<&Bridge::fault>("Engine.fault");
  method<&Bridge::feed>("Engine.feed");
  method<&Bridge::dispatch>("Engine.dispatch");
  method<&Bridge::pull>("Engine.pull");
  method<&Bridge::save>("Engine.save");
  method<&Bridge::copy>("Engine.copy");
  method<&Bridge::transitions>("Engine.transitions");
}
