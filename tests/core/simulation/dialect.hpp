#pragma once

#include <string>
#include <string_view>

// How the model backend speaks each protocol.
namespace runglass::simulation {

// Events as JSON, one a line. `$1` is an id, `$2` a text or a name, and `$3` the item's place in its response.
// What a protocol has no event for is empty, and what it cannot do at all is null.
struct Dialect {
  const char* protocol;
  const char* start;
  const char* thought = nullptr;  // Reasoning, with its signature.
  const char* text_start = "";
  const char* text_delta;
  const char* text_end = "";
  const char* page_call = nullptr;
  const char* server_call = nullptr;
  const char* call_delta = "";
  const char* call_end = "";
  const char* result = nullptr;
  const char* approval = nullptr;
  const char* unknown = R"({"type":"novel"})";
  const char* malformed = R"({"type":)";
  const char* finish;
  const char* cut_short = nullptr;  // A finish that takes the answer back.
  const char* cancelled = "";
  const char* error;
  bool approval_finishes = false;
  // Events carry `sequence`, and a run goes on across an approval.
  bool is_native = false;
};

inline constexpr Dialect dialects[] = {
    {.protocol = "ai-sdk",
     .start = R"({"type":"start","messageId":"m-$1"})",
     .thought = R"({"type":"reasoning-start","id":"$1"}
{"type":"reasoning-delta","id":"$1","delta":"$2"}
{"type":"reasoning-end","id":"$1","providerMetadata":{"sample":{"signature":"signed $1."}}})",
     .text_start = R"({"type":"text-start","id":"$1"})",
     .text_delta = R"({"type":"text-delta","id":"$1","delta":"$2"})",
     .text_end = R"({"type":"text-end","id":"$1"})",
     .page_call = R"({"type":"tool-input-start","toolCallId":"$1","toolName":"$2"})",
     .server_call = R"({"type":"tool-input-start","toolCallId":"$1","toolName":"$2"})",
     .call_delta = R"({"type":"tool-input-delta","toolCallId":"$1","inputTextDelta":"$2"})",
     .call_end = R"({"type":"tool-input-available","toolCallId":"$1","toolName":"$2","input":{"to":"all"}})",
     .result = R"({"type":"tool-output-available","toolCallId":"$1","output":"$2"})",
     .approval = R"({"type":"tool-approval-request","toolCallId":"$1","approvalId":"$1"})",
     .finish = R"({"type":"finish","finishReason":"stop"})",
     .cut_short = R"({"type":"finish","finishReason":"content-filter"})",
     .cancelled = R"({"type":"abort"})",
     .error = R"({"type":"error","errorText":"Oops"})"},
    {.protocol = "ag-ui",
     .start = R"({"type":"RUN_STARTED","runId":"$1"})",
     .thought = R"({"type":"REASONING_MESSAGE_START","messageId":"$1"}
{"type":"REASONING_MESSAGE_CONTENT","messageId":"$1","delta":"$2"}
{"type":"REASONING_ENCRYPTED_VALUE","subtype":"message","entityId":"$1","encryptedValue":"signed $1."}
{"type":"REASONING_MESSAGE_END","messageId":"$1"})",
     .text_start = R"({"type":"TEXT_MESSAGE_START","messageId":"$1"})",
     .text_delta = R"({"type":"TEXT_MESSAGE_CONTENT","messageId":"$1","delta":"$2"})",
     .text_end = R"({"type":"TEXT_MESSAGE_END","messageId":"$1"})",
     .page_call = R"({"type":"TOOL_CALL_START","toolCallId":"$1","toolCallName":"$2"})",
     .server_call = R"({"type":"TOOL_CALL_START","toolCallId":"$1","toolCallName":"$2"})",
     .call_delta = R"({"type":"TOOL_CALL_ARGS","toolCallId":"$1","delta":"$2"})",
     .call_end = R"({"type":"TOOL_CALL_END","toolCallId":"$1"})",
     .result = R"({"type":"TOOL_CALL_RESULT","toolCallId":"$1","messageId":"r-$1","content":"$2"})",
     .approval =
         R"({"type":"RUN_FINISHED","outcome":{"type":"interrupt","interrupts":[{"id":"$1","toolCallId":"$1"}]}})",
     .finish = R"({"type":"RUN_FINISHED"})",
     .cancelled = R"({"type":"RUN_FINISHED","outcome":{"type":"cancelled"}})",
     .error = R"({"type":"RUN_ERROR","message":"Oops"})",
     .approval_finishes = true},
    {.protocol = "native",
     .start = R"({"type":"phase_started","phase":"answering","runId":"$1","messageId":"m-$1"})",
     .text_delta = R"({"type":"token","text":"$2"})",
     .server_call = "",
     .call_end = R"({"type":"tool_started","correlationId":"$1","operation":"$2","input":{"to":"all"}})",
     .result = R"({"type":"tool_finished","correlationId":"$1","outcome":"succeeded","output":"$2"})",
     .approval = R"({"type":"approval_required","approvalId":"$1","correlationId":"$1","scope":[]})",
     .malformed = R"({"type":"token"})",
     .finish = R"({"type":"done"})",
     .cancelled = R"({"type":"run_cancelled"})",
     .error = R"({"type":"error","message":"Oops"})",
     .is_native = true},
    {.protocol = "anthropic",
     .start = R"({"type":"message_start","message":{"id":"m-$1","content":[]}})",
     .thought = R"({"type":"content_block_start","index":$3,"content_block":{"type":"thinking","thinking":""}}
{"type":"content_block_delta","index":$3,"delta":{"type":"thinking_delta","thinking":"$2"}}
{"type":"content_block_delta","index":$3,"delta":{"type":"signature_delta","signature":"signed $1."}}
{"type":"content_block_stop","index":$3})",
     .text_start = R"({"type":"content_block_start","index":$3,"content_block":{"type":"text","text":""}})",
     .text_delta = R"({"type":"content_block_delta","index":$3,"delta":{"type":"text_delta","text":"$2"}})",
     .text_end = R"({"type":"content_block_stop","index":$3})",
     .page_call =
         R"({"type":"content_block_start","index":$3,"content_block":{"type":"tool_use","id":"$1","name":"$2"}})",
     .server_call =
         R"({"type":"content_block_start","index":$3,"content_block":{"type":"mcp_tool_use","id":"$1","name":"$2"}})",
     .call_delta =
         R"({"type":"content_block_delta","index":$3,"delta":{"type":"input_json_delta","partial_json":"$2"}})",
     .call_end = R"({"type":"content_block_stop","index":$3})",
     .result = R"({"type":"content_block_start","index":$3,)"
               R"("content_block":{"type":"mcp_tool_result","tool_use_id":"$1","content":"$2"}}
{"type":"content_block_stop","index":$3})",
     .finish = R"({"type":"message_stop"})",
     .cut_short = R"({"type":"message_delta","delta":{"stop_reason":"server_timeout"}}
{"type":"message_stop"})",
     .error = R"({"type":"error","error":{"type":"overloaded_error","message":"Oops"}})"},
    {.protocol = "openai-chat",
     .start = R"({"id":"m-$1","choices":[{"delta":{"role":"assistant"}}]})",
     .text_delta = R"({"choices":[{"delta":{"content":"$2"}}]})",
     .page_call = R"({"choices":[{"delta":{"tool_calls":[{"index":$3,"id":"$1","function":{"name":"$2"}}]}}]})",
     .call_delta = R"({"choices":[{"delta":{"tool_calls":[{"index":$3,"function":{"arguments":"$2"}}]}}]})",
     .finish = R"({"choices":[{"delta":{},"finish_reason":"stop"}]})",
     .cut_short = R"({"choices":[{"delta":{},"finish_reason":"insufficient_system_resource"}]})",
     .error = R"({"error":{"message":"Oops"}})"},
    {.protocol = "openai-responses",
     .start = R"({"type":"response.created","response":{"id":"m-$1"}})",
     .thought = R"({"type":"response.output_item.added","output_index":$3,"item":{"type":"reasoning","id":"$1"}}
{"type":"response.reasoning_summary_text.delta","output_index":$3,"summary_index":0,"delta":"$2"}
{"type":"response.output_item.done","output_index":$3,"item":{"type":"reasoning","id":"$1",)"
                R"("summary":[{"type":"summary_text","text":"$2"}],"encrypted_content":"signed $1."}})",
     .text_start = R"({"type":"response.output_item.added","output_index":$3,"item":{"type":"message","id":"$1"}})",
     .text_delta = R"({"type":"response.output_text.delta","output_index":$3,"delta":"$2"})",
     .text_end = R"({"type":"response.output_item.done","output_index":$3,)"
                 R"("item":{"type":"message","id":"$1","content":[{"type":"output_text","text":"$2"}]}})",
     .page_call = R"({"type":"response.output_item.added","output_index":$3,)"
                  R"("item":{"type":"function_call","call_id":"$1","name":"$2"}})",
     .call_delta = R"({"type":"response.function_call_arguments.delta","output_index":$3,"delta":"$2"})",
     .call_end = R"({"type":"response.output_item.done","output_index":$3,)"
                 R"("item":{"type":"function_call","call_id":"$1","name":"$2","arguments":"{\"to\":\"all\"}"}})",
     .finish = R"({"type":"response.completed","response":{}})",
     .cut_short = R"({"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}})",
     .cancelled = R"({"type":"response.cancelled","response":{}})",
     .error = R"({"type":"error","message":"Oops"})"},
};

inline std::string spell(std::string pattern, std::string_view first = {}, std::string_view second = {},
                         std::string_view third = {}) {
  for (std::size_t at = 0; (at = pattern.find('$', at)) != std::string::npos;) {
    pattern.replace(at, 2, pattern[at + 1] == '1' ? first : pattern[at + 1] == '2' ? second : third);
  }
  return pattern;
}

}  // namespace runglass::simulation
