#include <algorithm>
#include <array>

#include "base/build.hpp"
#include "base/text.hpp"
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
  constexpr std::array<Entry, 7> all = {{{"ai-sdk", make<AiSdk>},
                                         {"ag-ui", make<AgUi>},
                                         {"native", make<Native>},
                                         {"openai-chat", make<OpenAiChat>},
                                         {"openai-responses", make<OpenAiResponses>},
                                         {"anthropic", make<Anthropic>},
                                         {"langgraph", make<LangGraph>}}};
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

std::string built_protocols() {
  std::string names;
  for (const Entry& entry : built) names = concat({names, names.empty() ? "" : ", ", entry.name});
  return names;
}

}  // namespace runglass
