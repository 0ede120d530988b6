#include "wire/ag_ui/ag_ui.hpp"
#include "wire/ai_sdk/ai_sdk.hpp"
#include "wire/anthropic/anthropic.hpp"
#include "wire/langgraph/langgraph.hpp"
#include "wire/native/native.hpp"
#include "wire/openai_chat/openai_chat.hpp"
#include "wire/openai_responses/openai_responses.hpp"
#include "wire/protocol.hpp"

namespace runglass {

std::unique_ptr<Protocol> make_protocol(std::string_view name) {
  if (name == "ai-sdk") return std::unique_ptr<Protocol>(new AiSdk);
  if (name == "ag-ui") return std::unique_ptr<Protocol>(new AgUi);
  if (name == "native") return std::unique_ptr<Protocol>(new Native);
  if (name == "openai-chat") return std::unique_ptr<Protocol>(new OpenAiChat);
  if (name == "openai-responses") return std::unique_ptr<Protocol>(new OpenAiResponses);
  if (name == "anthropic") return std::unique_ptr<Protocol>(new Anthropic);
  if (name == "langgraph") return std::unique_ptr<Protocol>(new LangGraph);
  return nullptr;
}

}  // namespace runglass
