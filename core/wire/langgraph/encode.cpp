#include <utility>

#include "base/text.hpp"
#include "wire/langgraph/langgraph.hpp"
#include "wire/models/history_writer.hpp"

namespace runglass {
namespace {

constexpr std::size_t interrupt_id_size = 32;

// Every message gets an id that stays the same, so that sending it again replaces it.
class ThreadWriter final : public HistoryWriter {
 public:
  using HistoryWriter::HistoryWriter;

  Json edited;  // The messages with a call whose arguments the user changed, by id.

 private:
  void write_prompt(std::string_view id, const char* role, Json content) override {
    const char* type = std::string_view(role) == "user" ? "human" : role;
    messages_.push(Json::typed(type).set("id", id).set("content", std::move(content)));
  }

  void write_step(Step step) override {
    const Part& first = *step.front();
    const std::string id =
        first.origin.empty() ? concat({first.message->id, "-", std::to_string(first.key)}) : first.origin;
    Json message = Json::typed("ai");
    message.set("content", joined_text(step, PartKind::text));
    const Json* as_stored = nullptr;
    for (const Part* part : step) {
      if (part->opaque["message"].present()) as_stored = &part->opaque["message"];
      if (part->call) message.ensure("tool_calls", Json::Kind::array).push(write_call(id, *part));
      if (part->call && part->call->approval.edited) edited.put(id, Json::of_bool(true));
    }
    Json sent = as_stored == nullptr ? message : *as_stored;
    messages_.push(sent.set("id", id).set("tool_calls", message["tool_calls"]));
  }

  Json write_call(std::string_view message_id, const Part& part) {
    const ToolCall& call = *part.call;
    Json result = part.opaque["result"];
    if (!result.present()) {
      result.set("type", "tool").set("tool_call_id", part.id).set("name", call.name);
      result.set("content", result_text(call, true));
      result.set("status", call.status == ToolStatus::completed ? "success" : "error");
    }
    if (!result["id"].is_string()) result.set("id", concat({message_id, "-", part.id}));
    results_.push(std::move(result));
    return Json::typed("tool_call").set("id", part.id).set("name", call.name).set("args", outgoing_input(call));
  }
};

// What turns the server's thread into the shown branch. As a rule, that is the new message.
Json thread_changes(const State& state, const Json& stored_ids) {
  HashTable stored;
  for (const Json& id : stored_ids) stored[hash_of(id.string())] = 1;
  const auto is_stored = [&stored](const Json& message) { return stored[hash_of(message.string("id"))] != 0; };
  ThreadWriter writer(state);
  Json news;
  HashTable shown;
  for (const Json& message : writer.write_branch()) {
    shown[hash_of(message.string("id"))] = 1;
    if (!is_stored(message)) {
      news.push(message);
    } else if (!message["tool_call_id"].present()) {
      news = {};  // The graph itself dropped whatever is missing before a message that it holds.
      if (writer.edited.member(message.string("id")).present()) news.push(message);
    }
  }

  Json changes = Json::array();
  for (const auto& message : state.tree.messages()) writer.write(*message);
  for (const Json& message : writer.take()) {
    // After a reload, it is not known what the thread holds.
    if ((stored_ids.size() > 0 && !is_stored(message)) || shown[hash_of(message.string("id"))]++ != 0) continue;
    // Removing a message that is gone fails the run, so each is first put in place.
    for (const char* type : {"human", "remove"}) {
      changes.push(Json::typed(type).set("id", message["id"]).set("content", ""));
    }
  }
  for (const Json& message : news) changes.push(message);
  return changes;
}

Json decision_on(const ToolCall& call) {
  const Approval& approval = call.approval;
  if (approval.decision != Approval::Decision::approved) {
    return Json::typed("reject").set("message", outcome_of(call).value);
  }
  if (!approval.edited) return Json::typed("approve");
  return Json::typed("edit").put(approval.opaque.string("editKey"),
                                 Json().set("name", call.name).set("args", call.input.value()));
}

// The answers, by interrupt. Absent if the graph waits for none.
Json interrupt_answers(const State& state) {
  Json answers;
  for (const Part* question : state.questions) {
    const ToolCall& call = *question->call;
    const std::string id(call.approval.opaque.string("interrupt"));
    if (id.empty() || !is_unanswered_question(call) || question->message != state.run.answer) continue;
    if (call.approval.opaque["editKey"].present()) {
      answers.ensure(id.c_str(), Json::Kind::object).ensure("decisions", Json::Kind::array).push(decision_on(call));
    } else {
      // Words of refusal would pass a graph's `if (answer)`.
      answers.put(id,
                  call.status == ToolStatus::completed && call.output.present() ? call.output : Json::of_bool(false));
    }
  }
  for (const Part* part : state.run.answer->parts) {
    if (!part->opaque["interrupt"].present() || part->opaque["result"].present()) continue;
    Outcome outcome = outcome_of(*part->call);
    Json value = outcome.kind == Outcome::Kind::result ? outcome.value : Json().set("error", outcome.value);
    answers.put(part->opaque.string("interrupt"),
                part->opaque["byCallId"].is_true() ? Json().put(part->id, value) : value);
  }
  return answers;
}

// Whether the graph stands at a breakpoint, and the user has let every call pass.
bool passes_breakpoint(const State& state) {
  bool passes = false;
  for (const Part* question : state.questions) {
    if (!is_unanswered_question(*question->call)) continue;
    if (question->call->approval.decision != Approval::Decision::approved) return false;
    passes = true;
  }
  return passes;
}

}  // namespace

Request LangGraph::encode(const State& state) const {
  Request request{.path = concat({thread_path_, "/stream"})};
  Json& body = request.body;
  const bool continues = state.run.due == RequestKind::continuation;
  if (const Json answers = continues ? interrupt_answers(state) : Json(); answers.present()) {
    // Older servers give an interrupt no id to answer it by.
    const bool keyed = answers.back().key().size() == interrupt_id_size;
    body.ensure("command", Json::Kind::object).set("resume", keyed ? answers : answers.back());
  } else if (Json changes = thread_changes(state, stored_);
             continues ? passes_breakpoint(state) : changes.size() == 0 && state.run.due == RequestKind::retry) {
    body.set("input", Json(Json::Kind::null));  // The graph goes on from its last checkpoint.
  } else {
    Json& input = body.ensure("input", Json::Kind::object).set("messages", std::move(changes));
    if (offered_.size() > 0) input.set("tools", offered_tools(state));
  }
  for (const char* mode : {"messages-tuple", "values", "updates", "custom"}) {
    body.ensure("stream_mode", Json::Kind::array).push(Json::of_string(mode));
  }
  // A run whose stop never reached the server gives way to the next.
  body.set_bool("stream_resumable", true).set("on_disconnect", "continue").set("multitask_strategy", "interrupt");
  body.set("if_not_exists", "create");
  return request;
}

}  // namespace runglass
