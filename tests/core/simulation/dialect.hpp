#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json_parse.hpp"

// How the model backend speaks a protocol, and reads its requests.
namespace runglass::simulation {

// Events as JSON, with `$1` and `$2` for what varies.
struct Dialect {
  const char* protocol;
  const char* start;
  const char* text_start;
  const char* text_delta;
  const char* text_end;
  const char* call_start;
  const char* call_delta;
  const char* call_end;
  const char* result;
  const char* approval;
  const char* finish;
  const char* cancelled;
  const char* error;
  bool approval_finishes;
};

inline constexpr Dialect dialects[] = {
    {"ai-sdk", R"({"type":"start","messageId":"m-$1"})", R"({"type":"text-start","id":"$1"})",
     R"({"type":"text-delta","id":"$1","delta":"$2"})", R"({"type":"text-end","id":"$1"})",
     R"({"type":"tool-input-start","toolCallId":"$1","toolName":"$2"})",
     R"({"type":"tool-input-delta","toolCallId":"$1","inputTextDelta":"$2"})",
     R"({"type":"tool-input-available","toolCallId":"$1","toolName":"$2","input":{"to":"all"}})",
     R"({"type":"tool-output-available","toolCallId":"$1","output":"ok"})",
     R"({"type":"tool-approval-request","toolCallId":"$1","approvalId":"$1"})", R"({"type":"finish"})",
     R"({"type":"abort"})", R"({"type":"error","errorText":"Oops"})", false},
    {"ag-ui", R"({"type":"RUN_STARTED","runId":"$1"})", R"({"type":"TEXT_MESSAGE_START","messageId":"$1"})",
     R"({"type":"TEXT_MESSAGE_CONTENT","messageId":"$1","delta":"$2"})",
     R"({"type":"TEXT_MESSAGE_END","messageId":"$1"})",
     R"({"type":"TOOL_CALL_START","toolCallId":"$1","toolCallName":"$2"})",
     R"({"type":"TOOL_CALL_ARGS","toolCallId":"$1","delta":"$2"})", R"({"type":"TOOL_CALL_END","toolCallId":"$1"})",
     R"({"type":"TOOL_CALL_RESULT","toolCallId":"$1","messageId":"r-$1","content":"ok"})",
     R"({"type":"RUN_FINISHED","outcome":{"type":"interrupt","interrupts":[{"id":"$1","toolCallId":"$1"}]}})",
     R"({"type":"RUN_FINISHED"})", R"({"type":"RUN_FINISHED","outcome":{"type":"cancelled"}})",
     R"({"type":"RUN_ERROR","message":"Oops"})", true},
};

inline std::string spell(std::string pattern, std::string_view first = {}, std::string_view second = {}) {
  for (std::size_t at = 0; (at = pattern.find('$', at)) != std::string::npos;) {
    pattern.replace(at, 2, pattern[at + 1] == '1' ? first : second);
  }
  return pattern;
}

// What a request says of one call: its result, the words of an error, "approved", or nothing.
struct Claim {
  std::string call_id;
  std::string outcome;
};

inline void read_ai_sdk_claims(const Json& message, std::vector<Claim>& claims) {
  for (const Json& part : message["parts"]) {
    if (!part["toolCallId"].present()) continue;
    const bool approves = part.is("state", "approval-responded") && part["approval"]["approved"].is_true();
    claims.push_back(
        {part["toolCallId"].text(),
         approves ? "approved" : part["output"].text() + part["errorText"].text() + part["approval"]["reason"].text()});
  }
}

inline std::vector<Claim> claims_in(const Json& body) {
  std::vector<Claim> claims;
  const auto settle = [&](std::string_view id, const std::string& outcome) {
    for (Claim& claim : claims) {
      if (claim.call_id == id) claim.outcome += outcome;
    }
  };
  for (const Json& message : body["messages"]) {
    read_ai_sdk_claims(message, claims);
    for (const Json& call : message["toolCalls"]) claims.push_back({call["id"].text(), {}});
    if (message.is("role", "tool")) settle(message.string("toolCallId"), message["content"].text());
  }
  for (const Json& entry : body["resume"]) {
    settle(entry.string("interruptId"),
           entry["payload"]["approved"].is_true() ? "approved" : entry["payload"]["reason"].text());
  }
  return claims;
}

}  // namespace runglass::simulation
