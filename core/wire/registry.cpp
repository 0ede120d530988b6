#include "wire/ag_ui/ag_ui.hpp"
#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/protocol.hpp"

namespace runglass {

std::unique_ptr<Protocol> make_protocol(std::string_view name) {
  if (name == "ai-sdk") return std::unique_ptr<Protocol>(new AiSdk);
  if (name == "ag-ui") return std::unique_ptr<Protocol>(new AgUi);
  return nullptr;
}

}  // namespace runglass
