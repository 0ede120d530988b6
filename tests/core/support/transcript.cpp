#include "support/transcript.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "base/json_parse.hpp"
#include "thread/model_words.hpp"

namespace runglass::test {
namespace {

class Transcript {
 public:
  void prose(std::string_view role, const Json& content) {
    const bool is_answer = role == "assistant" || role == "ai";
    const std::string_view kind = is_answer ? "text" : role == "human" ? "user" : role;
    if (kind == "user") expect_no_open_call();
    if (kind != "reasoning") {
      EXPECT_NE(content.text(), "") << "A message is empty.";
    }
    // tests/core/thread/unsettled_test.cpp covers the note on a run that broke off, which would be in most lines.
    std::string text = content.text();
    if (const std::size_t note = text.find("[The last attempt broke off."); note != std::string::npos) {
      const std::size_t start = note == 0 ? 0 : text.find_last_not_of(" \n", note - 1) + 1;
      text.erase(start, text.find(']', note) + 1 - start);
      if (text.empty()) return;
    }
    add(kind, {}, text);
  }

  void call(const Json& id, const std::string& input) {
    EXPECT_TRUE(open_calls_.insert(id.text()).second) << id.text() << " is called twice in one step.";
    EXPECT_TRUE(parse_json(input, json_depth_ceiling).present()) << "These arguments are not JSON: " << input;
    add("call", id.string(), input);
  }

  void outcome(std::string_view kind, std::string_view id, const Json& content) {
    EXPECT_EQ(open_calls_.erase(std::string(id)), 1U) << id << " has an outcome that is not right after its call.";
    add(kind, id, content.present() ? content.text() : "");
  }

  void decision(const Json& approved, std::string_view id, const Json& reason) {
    outcome(approved.is_true() ? "approved" : "denied", id, reason);
  }

  void add(std::string_view kind, std::string_view id, std::string_view text) {
    std::string line(kind);
    if (!id.empty()) line.append(" ").append(id);
    if (!text.empty()) line.append(": ").append(text);
    lines_.push(Json::of_string(line));
  }

  Json finish() const {
    expect_no_open_call();
    return lines_;
  }

 private:
  void expect_no_open_call() const { EXPECT_EQ(open_calls_, std::set<std::string>()) << "A call has no outcome."; }

  std::set<std::string> open_calls_;
  Json lines_ = Json::array();
};

// The scripted servers name the approval of call `x` as `a-x`.
std::string_view call_of(std::string_view approval_id) {
  return approval_id.substr(approval_id.starts_with("a-") ? 2 : 0);
}

void read_ai_sdk_outcomes(Transcript& out, const Json& calls) {
  for (const Json& part : calls) {
    const std::string_view id = part.string("toolCallId");
    const Json& approval = part["approval"];
    if (part.is("state", "output-available")) out.outcome("result", id, part["output"]);
    if (part.is("state", "output-error")) out.outcome("result", id, part["errorText"]);
    if (part.is("state", "output-denied")) out.outcome("result", id, approval["reason"]);
    if (part.is("state", "approval-responded")) out.decision(approval["approved"], id, approval["reason"]);
  }
}

// The SDK gives the model each step's outcomes after all of its calls.
void read_ai_sdk(Transcript& out, const Json& body) {
  for (const Json& message : body["messages"]) {
    Json calls;
    for (const Json& part : message["parts"]) {
      if (part.is("type", "step-start")) read_ai_sdk_outcomes(out, std::exchange(calls, {}));
      if (part.is("type", "text")) out.prose(message.string("role"), part["text"]);
      if (part.is("type", "reasoning")) out.prose("reasoning", part["text"]);
      if (!part["toolCallId"].present()) continue;
      out.call(part["toolCallId"], (part["input"].present() ? part["input"] : part["rawInput"]).dump());
      calls.push(part);
    }
    read_ai_sdk_outcomes(out, calls);
  }
}

// AG-UI, OpenAI Chat and LangGraph differ here only in the names of fields.
void read_role_messages(Transcript& out, const Json& body) {
  std::set<std::string_view> ids;
  for (const Json& message : body["messages"]) {
    const auto either = [&message](const char* name, const char* other) -> const Json& {
      return message[message[name].present() ? name : other];
    };
    EXPECT_TRUE(!message["id"].present() || ids.insert(message.string("id")).second) << "Two messages share an id.";
    const std::string_view role = either("role", "type").string();
    const Json& calls = either("toolCalls", "tool_calls");
    // tests/core/cases/requests.cases covers what stands for a missing answer.
    if (message.string("content") == no_answer_words) continue;
    if (role == "tool") {
      out.outcome("result", either("toolCallId", "tool_call_id").string(), message["content"]);
    } else if (calls.size() == 0 || !message.string("content").empty()) {
      out.prose(role, message["content"]);
    }
    for (const Json& call : calls) {
      out.call(call["id"], call["function"].present() ? call["function"]["arguments"].text() : call["args"].dump());
    }
  }
  for (const Json& entry : body["resume"]) {
    if (!entry.is("status", "resolved")) continue;
    out.decision(entry["payload"]["approved"], call_of(entry.string("interruptId")), entry["payload"]["reason"]);
  }
}

// A turn's calls and text are apart on the wire, and here the calls come first.
void read_native(Transcript& out, const Json& body) {
  if (body["decision"].present()) {
    return out.add(body.string("decision"), call_of(body.string("approvalId")), body.string("reason"));
  }
  for (const Json& message : body["history"]) {
    for (const Json& call : message["toolCalls"]) {
      out.call(call["id"], call["input"].dump());
      out.outcome("result", call.string("id"), call[call["error"].present() ? "error" : "output"]);
    }
    if (message["toolCalls"].size() > 0 && message.string("content").empty()) continue;
    out.prose(message.string("role"), message["content"]);
  }
  out.prose("user", body["message"]);
}

void read_anthropic(Transcript& out, const Json& body) {
  bool is_users_turn = true;
  for (const Json& message : body["messages"]) {
    const std::string_view role = message.string("role");
    EXPECT_EQ(role, is_users_turn ? "user" : "assistant") << "The roles must alternate.";
    is_users_turn = !is_users_turn;
    if (message["content"].is_string()) out.prose(role, message["content"]);
    for (const Json& block : message["content"]) {
      if (block.is("type", "text")) out.prose(role, block["text"]);
      if (block.is("type", "thinking")) {
        EXPECT_NE(block.string("signature"), "") << "Reasoning has no signature.";
        out.prose("reasoning", block["thinking"]);
      }
      if (block.string("type").ends_with("tool_use")) out.call(block["id"], block["input"].dump());
      if (block["tool_use_id"].present()) out.outcome("result", block.string("tool_use_id"), block["content"]);
    }
  }
}

void read_openai_responses(Transcript& out, const Json& body) {
  for (const Json& item : body["input"]) {
    if (item.is("type", "reasoning")) {
      out.prose("reasoning", item["summary"].at(0)["text"]);
    } else if (item.is("type", "function_call_output")) {
      out.outcome("result", item.string("call_id"), item["output"]);
    } else if (item.is("type", "mcp_approval_response")) {
      out.decision(item["approve"], item.string("approval_request_id"), item["reason"]);
    } else if (item["arguments"].present()) {
      out.call(item[item["call_id"].present() ? "call_id" : "id"], item["arguments"].text());
    } else {
      out.prose(item.string("role"), item["content"].is_array() ? item["content"].at(0)["text"] : item["content"]);
    }
  }
}

}  // namespace

Json transcript_of(std::string_view protocol, const Json& body) {
  Transcript out;
  if (protocol == "ai-sdk") {
    read_ai_sdk(out, body);
  } else if (protocol == "native") {
    read_native(out, body);
  } else if (protocol == "anthropic") {
    read_anthropic(out, body);
  } else if (protocol == "openai-responses") {
    read_openai_responses(out, body);
  } else {
    read_role_messages(out, body);
  }
  return out.finish();
}

}  // namespace runglass::test
