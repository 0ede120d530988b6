// Each line is a stored entry. Whatever loads can be shown, led, acted on, saved and loaded again.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "engine/engine.hpp"
#include "support.hpp"

namespace {

using runglass::Engine;
using runglass::Json;

std::string options(std::string_view protocol) {
  Json given;
  given.set("protocol", protocol).set("seed", "s").set("threadId", "t");
  return given.set_bool("cancel", true).set_bool("lookup", true).set_bool("resume", true).dump();
}

bool load(Engine& engine, std::string_view entry) {
  engine.dispatch(Json::typed("load").set("entry", entry).dump(), 0);
  return engine.fault().empty();
}

constexpr const char* actions[] = {
    R"({"type":"tick"})",
    R"({"type":"approve","toolCallId":"c"})",
    R"({"type":"stop"})",
    R"({"type":"retry"})",
    R"({"type":"regenerate"})",
    R"({"type":"switchBranch","messageId":"m"})",
    R"({"type":"edit","messageId":"m","text":"x"})",
    R"({"type":"send","text":"x"})",
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string settings = options(text.find("ag-ui") == std::string_view::npos ? "ai-sdk" : "ag-ui");
  Engine engine(settings);
  Engine follower(settings);
  runglass::View view;
  do {
    const std::string_view entry = runglass::fuzz::take_line(text);
    if (!load(engine, entry) || !load(follower, entry)) return 0;
    runglass::fuzz::expect_json(engine.pull(view));
  } while (!text.empty());

  // The size picks the actions, so that the input stays a file as it is stored.
  engine.dispatch(size % 3 == 0 ? R"({"type":"lead","imported":true})" : R"({"type":"lead"})", 0);
  for (std::size_t index = 0; index < std::size(actions); ++index) {
    if ((size >> index & 1U) != 0) engine.dispatch(actions[index], 1000.0 * static_cast<double>(index));
    runglass::fuzz::expect_json(engine.pull(view));
    if (const std::string entry = engine.save(false); !entry.empty() && !load(follower, entry)) std::abort();
  }
  Engine reloaded(settings);
  if (!load(reloaded, engine.copy())) std::abort();
  return 0;
}
