#include <algorithm>
#include <array>

#include "base/build.hpp"
#include "wire/ag_ui/ag_ui.hpp"
#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/anthropic/anthropic.hpp"
#include "wire/langgraph/langgraph.hpp"
#include "wire/native/native.hpp"
#include "wire/openai_chat/openai_chat.hpp"
#include "wire/openai_responses/openai_responses.hpp"
#include "wire/protocol.hpp"

namespace runglass {
namespace {

struct Entry {
  const char* name;
  Protocol* (*make)();
};

template <typename Kind>
Protocol* make() {
  return new Kind;
}

constexpr auto built = [] {
#define RUNGLASS_PROTOCOL(name, Kind) Entry{name, make<Kind>},
  constexpr std::array all = {
#include "wire/protocols.inc"
  };
#undef RUNGLASS_PROTOCOL
  std::array<Entry, build::has_everything ? all.size() : 1> chosen{};
  std::ranges::copy_if(all, chosen.begin(), [](const Entry& entry) {
    return build::has_everything || build::only_protocol == std::string_view(entry.name);
  });
  return chosen;
}();

}  // namespace

std::unique_ptr<Protocol> make_protocol(std::string_view name) {
  for (const Entry& entry : built) {
    if (name == entry.name) return std::unique_ptr<Protocol>(entry.make());
  }
  return nullptr;
}

std::vector<const char*> built_protocols() {
  std::vector<const char*> names(built.size());
  std::ranges::transform(built, names.begin(), &Entry::name);
  return names;
}

}  // namespace runglass
