#include <algorithm>
#include <utility>

#include "wire/anthropic/anthropic.hpp"
#include "wire/models/history_writer.hpp"

namespace runglass {
namespace {

// The API requires a limit. The page's `body` overrides it.
constexpr double default_max_tokens = 4096;

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n") == std::string_view::npos; }

// Splits the text again where its citations did. A blank block is refused, so blanks go with the next.
void write_text(const Part& part, Json& content) {
  const std::string whole = marked_text(part);
  std::size_t written = 0;
  const auto write_up_to = [&](std::size_t end, const Json& citations) {
    end = std::clamp(end, written, whole.size());
    const std::string_view text = std::string_view(whole).substr(written, end - written);
    if (is_blank(text)) return;
    content.push(Json::typed("text").set("text", text).set("citations", citations));
    written = end;
  };
  for (const Json& cited : part.opaque) {
    // Blocks that came after Stop are not in the text.
    if (cited["end"].count() > part.text.size()) break;
    write_up_to(cited["start"].count(), Json::none());
    write_up_to(cited["end"].count(), cited["citations"]);
  }
  write_up_to(whole.size(), Json::none());
}

bool is_fallback(const Part* part) { return part->opaque.is("type", "fallback"); }

class AnthropicWriter final : public HistoryWriter {
 public:
  using HistoryWriter::HistoryWriter;

  bool resumes_hosted_call = false;

 private:
  void write_step(Step step) override {
    Json content;
    // The API refuses the thinking of a model that another took over from.
    auto fallbacks_ahead = std::ranges::count_if(step, is_fallback);
    for (const Part* part : step) {
      fallbacks_ahead -= is_fallback(part) ? 1 : 0;
      if (part->kind == PartKind::reasoning && fallbacks_ahead > 0) continue;
      if (part->call) {
        content.push(write_call(*part));
      } else if (is_bare_note(*part) && results_.size() > 0) {
        write_text(*part, results_);
      } else if (part->kind == PartKind::text) {
        write_text(*part, content);
      } else if (!part->opaque.string("signature").empty()) {
        content.push(Json(part->opaque).set("thinking", part->text));
      } else if (part->kind == PartKind::opaque || part->opaque["data"].present()) {
        content.push(part->opaque);
      }
    }
    if (content.size() > 0) write_prompt({}, "assistant", std::move(content));
  }

  Json write_call(const Part& part) {
    const ToolCall& call = *part.call;
    Json block = part.opaque;
    block.set("input", outgoing_input(call));
    const std::string_view caller = block["caller"].string("tool_id");
    if (!caller.empty() && !stays_hosted(state_.tree.find_part(PartKind::tool, caller))) block.erase("caller");
    if (stays_hosted(&part)) {
      resumes_hosted_call = resumes_hosted_call || call.status == ToolStatus::running;
      return block;
    }
    // The provider takes only its own results, so a hosted call that was cut off goes as an ordinary one.
    block.set("type", "tool_use").set("id", unique_id(part)).set("name", call.name).erase("server_name");
    if (!block["input"].is_object()) block.set("input", Json::object());
    Json result = Json::typed("tool_result");
    result.set("tool_use_id", block["id"]).set("content", result_content(call, true));
    result.set("toolset_name", block.pick({"toolset_name"})["toolset_name"]);
    results_.push(result.set_if_true("is_error", told_outcome(call).kind != Outcome::Kind::result));
    return block;
  }

  void write_results(const Json& results) override { write_prompt({}, "user", results); }

  // Roles alternate, so a second message of one role joins the first.
  void write_prompt(std::string_view id, const char* role, Json content) override {
    if (!messages_.back().is("role", role)) return HistoryWriter::write_prompt(id, role, std::move(content));
    Json& last = messages_.edit(messages_.size() - 1);
    Json blocks;
    for (const Json* each : {&last["content"], &std::as_const(content)}) {
      if (each->is_string()) blocks.push(Json::typed("text").set("text", *each));
      for (const Json& block : *each) blocks.push(block);
    }
    last.set("content", std::move(blocks));
  }

  bool is_own_block(const Json& block) const override {
    if (block.is("type", "text"))
      return !is_blank(block.string("text")) &&
             block.size() == block.pick({"type", "text", "citations", "cache_control"}).size();
    return block["source"]["type"].is_string() ? block.is("type", "image") || block.is("type", "document")
                                               : block.is("type", "tool_reference") ||
                                                     (block.is("type", "search_result") && block["content"].is_array());
  }

  Json file_block(const Attachment& file) const override {
    Json source = file.content.empty()
                      ? Json::typed("url").set("url", file.url)
                      : Json::typed("base64").set("media_type", file.media_type).set("data", file.content);
    return std::move(Json::typed(file.is_image() ? "image" : "document").set("source", std::move(source)));
  }
};

}  // namespace

Request Anthropic::encode(const State& state) const {
  AnthropicWriter writer(state);
  Request request;
  Json& body = request.body.set("messages", writer.write_branch());
  body.set_number("max_tokens", default_max_tokens).set_bool("stream", true);
  if (writer.resumes_hosted_call) body.set("container", state.run.answer->metadata["container"]["id"]);
  for (const Json& tool : offered_tools(state)) {
    Json offered = tool.pick({"name", "description"});
    body.ensure("tools", Json::Kind::array).push(offered.set("input_schema", tool["parameters"]));
  }
  add_run_address(state, body);
  return request;
}

}  // namespace runglass
