// Every protocol, with its class. The registry, CMake and the build's tools all read this list.
RUNGLASS_PROTOCOL("ai-sdk", AiSdk)
RUNGLASS_PROTOCOL("ag-ui", AgUi)
RUNGLASS_PROTOCOL("native", Native)
RUNGLASS_PROTOCOL("openai-chat", OpenAiChat)
RUNGLASS_PROTOCOL("openai-responses", OpenAiResponses)
RUNGLASS_PROTOCOL("anthropic", Anthropic)
RUNGLASS_PROTOCOL("langgraph", LangGraph)
