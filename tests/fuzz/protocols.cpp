// No stream or history, in any of the protocols, breaks the engine or leaves a run at work after its end.
// The first byte picks the protocol. Each line is then history (`[`), an action (`!` and a digit), or an event:
// its data, with its name and a space in front if it has one.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"

namespace {

using namespace runglass;

constexpr const char* protocols[] = {"ai-sdk",           "ag-ui",     "native",   "openai-chat",
                                     "openai-responses", "anthropic", "langgraph"};
constexpr const char* actions[] = {"send", "stop", "retry", "regenerate", "approve", "reject", "respond", "end"};

void check(const Engine& engine, const std::string& effects) {
  if (!effects.empty() && !parse_json(effects, json_depth_ceiling).is_array()) std::abort();
  const State& state = engine.state();
  const bool at_work = state.count(ToolStatus::running) + state.count(ToolStatus::input_streaming) > 0;
  if (at_work && !is_active(state.run.status)) std::abort();
}

void act(Engine& engine, const char* type, Instant now) {
  Json action = Json::typed(type).set("text", "Hello").set("output", "Done");
  for (const Part* part : engine.state().open_calls) action.set("toolCallId", part->call->shown_id);
  check(engine, engine.dispatch(action.dump(), now));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  std::string_view rest(reinterpret_cast<const char*>(data) + 1, size - 1);
  Json options = parse_json(R"({"seed":"s","threadId":"t","tools":{"page":{"runs":true,"risk":"read"}}})");
  options.set("protocol", protocols[data[0] % std::size(protocols)]);
  if (const Json history = parse_json(rest.substr(0, rest.find('\n'))); history.is_array())
    options.set("messages", history);
  Engine engine(options.dump());
  View view;
  Instant now = 0;
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    now += 100;
    if (line.size() > 1 && line[0] == '!') {
      act(engine, actions[static_cast<unsigned char>(line[1]) % std::size(actions)], now);
      continue;
    }
    const std::size_t start = line.starts_with('{') ? 0 : line.find(' ') + 1;
    const std::string_view name = line.substr(0, start > 0 ? start - 1 : 0);
    check(engine, engine.feed(0, concat({"event: ", name, "\ndata: ", line.substr(start), "\n\n"}), now));
  }
  for (const char* type : {"end", "stop", "send"}) act(engine, type, now += 1000);
  engine.pull(view);
  return 0;
}
