#include <utility>

#include "base/text.hpp"
#include "wire/models/history_writer.hpp"
#include "wire/openai_responses/openai_responses.hpp"

namespace runglass {
namespace {

class ItemWriter final : public HistoryWriter {
 public:
  explicit ItemWriter(const State& state) : HistoryWriter(state, "input_text") {}

 private:
  void write_step(Step step) override {
    Json reasoning;
    for (const Part* part : step) {
      if (part->kind == PartKind::reasoning) {
        if (part->opaque.size() > 0) reasoning.push(part->opaque);
        continue;
      }
      if (is_bare_note(*part) && results_.size() > 0) {
        results_.push(Json().set("role", "user").set("content", marked_text(*part)));
        continue;
      }
      Json item = part->call ? write_call(*part) : part->opaque;
      if (part->kind == PartKind::text && (part->cut_off || has_note(*part) || item["content"].size() == 0)) {
        item = Json::typed("message").set("role", "assistant").set("content", marked_text(*part));
      }
      // Reasoning is taken only ahead of the very item that it led to.
      for (const Json& each : std::exchange(reasoning, {})) {
        if (item["id"].present()) add_item(each);
      }
      add_item(std::move(item));
    }
  }

  // The API refuses what only its own output has, and what its SDK adds to that.
  void add_item(Json item) {
    for (const char* key : {"created_by", "parsed_arguments"}) item.erase(key);
    messages_.push(std::move(item));
  }

  Json write_call(const Part& part) {
    const ToolCall& call = *part.call;
    const Outcome outcome = told_outcome(call);
    const bool has_result = hosted_result(part) != nullptr;
    const std::string_view type = part.opaque.string("type");
    Json item = part.opaque;
    const std::string_view caller = item["caller"].string("caller_id");
    if (!caller.empty() && !stays_hosted(state_.tree.find_part(PartKind::tool, caller))) item.erase("caller");
    if (type == "mcp_approval_request") {
      const bool approve = has_result || (outcome.kind == Outcome::Kind::pending && carries_answer(state_, call));
      // Sent with no result, an earlier approval would run the call again.
      if (approve || outcome.kind == Outcome::Kind::declined || outcome.kind == Outcome::Kind::never_ran) {
        Json response = Json::typed("mcp_approval_response");
        response.set("approval_request_id", part.id).set_bool("approve", approve);
        results_.push(approve ? response : response.set("reason", outcome.value));
        return item;
      }
    } else if (has_result || (type == "program" ? stays_hosted(&part)
                                                : call.on_server() && item.size() > 0 && outcome.is_tools_own())) {
      return item;
    }

    Json output;
    const bool built_in = !call.on_server() && item.size() > 0 && !item["name"].present();
    if (built_in && outcome.kind == Outcome::Kind::result && !outcome.users_word) {
      if (type == "tool_search_call") {
        const Json& tools = outcome.value.is_array() ? outcome.value : outcome.value["tools"];
        output.set("type", "tool_search_output").set("execution", "client").set("status", "completed");
        output.set("tools", tools.is_array() ? tools : Json::array());
      } else {
        output.set("output", outcome.value);
      }
      if (type == "apply_patch_call") output.set("status", "completed");
    } else {
      // Only a function's or a custom call takes words as its result, so any other goes as a function's.
      if (built_in || call.on_server()) item = {};
      item.set("type", call.text_input ? "custom_tool_call" : "function_call").set("name", call.name);
      item.set(call.text_input ? "input" : "arguments", outgoing_arguments(call));
      output.set("output", result_content(call, false));
    }
    item.set("call_id", unique_id(part));
    if (!output["type"].present()) output.set("type", concat({item.string("type"), "_output"}));
    output.merge(item.pick({"call_id", "caller"}), false);
    results_.push(std::move(output));
    return item;
  }

  bool is_own_block(const Json& block) const override { return block.string("type").starts_with("input_"); }

  Json file_block(const Attachment& file) const override {
    if (file.is_image()) return Json::typed("input_image").set("image_url", file.address()).set("detail", "auto");
    if (file.content.empty()) return Json::typed("input_file").set("file_url", file.url);
    return Json::typed("input_file").set("filename", file.filename).set("file_data", file.address());
  }
};

}  // namespace

Request OpenAiResponses::encode(const State& state) const {
  Request request;
  Json& body = request.body.set("input", ItemWriter(state).write_branch()).set_bool("stream", true);
  for (const Json& tool : offered_tools(state)) {
    // Strict is the default here, and refuses a schema with optional fields.
    body.ensure("tools", Json::Kind::array).push(Json(tool).set("type", "function").set_bool("strict", false));
  }
  add_run_address(state, body);
  return request;
}

}  // namespace runglass
