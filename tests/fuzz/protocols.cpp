// No stream or history breaks the engine, or leaves a run at work after its end. `--target=NAME` names the protocol.
// Each line is history (`[`), an action (`!` and a letter), the answer to the last request (`=`), or an event:
// its data, with its name and a space in front if it has one. `#` and one character in front of that are its id.
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "support.hpp"

namespace {

using namespace runglass;

constexpr const char* actions[] = {"send",    "stop", "retry",  "regenerate",  "approve", "reject",
                                   "respond", "end",  "tick",   "online",      "confirm", "resolveOutcome",
                                   "edit",    "undo", "resume", "switchBranch"};

std::string protocol;

class Page {
 public:
  explicit Page(const Json& options) : engine_(options.dump()) {}

  void read(std::string_view line) {
    now_ += 100;
    if (line.size() > 1 && line[0] == '!')
      return act(actions[static_cast<unsigned char>(line[1]) % std::size(actions)]);
    if (line.starts_with('=')) {
      Json reply = Json::typed("reply").set_number("id", request_).set("value", parse_json(line.substr(1)));
      return check(engine_.dispatch(reply.dump(), now_));
    }
    std::string id;
    if (line.size() > 1 && line[0] == '#') {
      id = concat({"id: ", line.substr(1, 1), "\n"});
      line.remove_prefix(2);
    }
    const std::size_t start = line.starts_with('{') ? 0 : line.find(' ') + 1;
    const std::string_view name = line.substr(0, start > 0 ? start - 1 : 0);
    check(engine_.feed(0, concat({id, "event: ", name, "\ndata: ", line.substr(start), "\n\n"}), now_));
  }

  void act(const char* type) {
    const State& state = engine_.state();
    Json action = Json::typed(type).set("text", "Hello").set("output", "Done").set("status", "completed");
    for (const Part* part : state.open_calls) action.set("toolCallId", part->call->shown_id);
    if (const Message* first = state.tree.root().shown_child) action.set("messageId", first->id);
    check(engine_.dispatch(action.dump(), now_ += 1000));
    fuzz::expect_json(engine_.pull(view_));
  }

 private:
  void check(const std::string& effects) {
    for (const Json& effect : fuzz::expect_json(effects)) {
      if (!effect.is("type", "abort")) request_ = effect["id"].count(request_);
    }
    const State& state = engine_.state();
    const bool at_work = state.count(ToolStatus::running) + state.count(ToolStatus::input_streaming) > 0;
    if (at_work && !is_active(state.run.status)) std::abort();
  }

  Engine engine_;
  View view_;
  Instant now_ = 0;
  EffectId request_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view flag = "--target=";
  for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
    if (argument.starts_with(flag)) protocol = argument.substr(flag.size());
  }
  if (make_protocol(protocol) == nullptr) std::abort();
  return 0;
}

// The first byte picks the options.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  std::string_view rest(reinterpret_cast<const char*>(data) + 1, size - 1);
  Json options = parse_json(R"({"seed":"s","threadId":"t","tools":{"page":{"runs":true,"risk":"read"}}})");
  options.set("protocol", protocol);
  unsigned bits = data[0];
  for (const char* option : {"cancel", "lookup", "resume", "strict", "wireFields"}) {
    options.set_bool(option, (bits & 1U) != 0);
    bits >>= 1U;
  }
  if (data[0] >= 0xE0) options.set("limits", parse_json(R"({"textBytes":20,"reorderEvents":2,"diagnostics":2})"));
  if (const Json history = parse_json(rest.substr(0, rest.find('\n'))); history.is_array())
    options.set("messages", history);
  Page page(options);
  while (!rest.empty()) page.read(fuzz::take_line(rest));
  for (const char* type : {"end", "stop", "send"}) page.act(type);
  return 0;
}
