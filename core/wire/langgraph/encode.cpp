// Writes a LangGraph request, which is a list of changes to the server's thread and not a history.
//
// The server holds one flat list of messages, and merges a request's messages into it by id: a new id is appended, a
// known one is replaced, and a message of type "remove" deletes. The page holds a tree, with a branch for each edit and
// regeneration. So the encoder writes the shown branch in LangGraph's form, compares its ids with those that the thread
// is known to hold, and sends, in this order:
//
// 1. Removals, of the messages on other branches.
// 2. An "outcome unknown" result for each call that the thread has left open and the page never saw, as a model refuses
//    a call with no result. If the request leaves that branch, those messages are removed instead.
// 3. The messages that the thread lacks. Usually that is the user's new message, and the other lists are empty.
//
// After a run that did not succeed, the thread may hold more than the stream brought. `thread_request` then has it read
// first, so that the comparison is with what is really there.
//
// A paused graph gets no such list. An interrupt is answered by `command.resume`, and a breakpoint is passed by a null
// input, which makes the graph go on from its last checkpoint.
#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "wire/langgraph/langgraph.hpp"
#include "wire/models/history_writer.hpp"

namespace runglass {
namespace {

constexpr std::size_t interrupt_id_size = 32;

// The bits of `ThreadWriter::facts`, for one message.
constexpr std::uint64_t is_stored = 1;
constexpr std::uint64_t is_known = 2;  // The page has it, on some branch.
// One of its calls ran on the page with the user's arguments, or it is a prompt whose notes differ by branch.
constexpr std::uint64_t is_edited = 4;
constexpr std::uint64_t is_removed = 8;

Json tool_message(std::string_view call_id, std::string_view name, const Json& content, bool succeeded = false) {
  Json message = Json::typed("tool");
  message.set("tool_call_id", call_id).set("name", name).set("content", content);
  message.set("status", succeeded ? "success" : "error");
  return message;
}

// Removing a message that the thread does not have fails the run. So an empty one with that id is added first.
void add_removal(Json& changes, const Json& id) {
  for (const char* type : {"human", "remove"}) changes.push(Json::typed(type).set("id", id).set("content", ""));
}

// Every message gets an id that stays the same, so that sending it again replaces it.
class ThreadWriter final : public HistoryWriter {
 public:
  using HistoryWriter::HistoryWriter;

  std::uint64_t& facts(const Json& id) { return facts_[hash_of(id.string())]; }

 private:
  void write_prompt(std::string_view id, const char* role, Json content) override {
    const Message* const prompt = state_.tree.find_message(id);
    if (prompt != nullptr && std::ranges::any_of(prompt->parts, &Part::news_for)) facts_[hash_of(id)] |= is_edited;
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
      if (part->call && part->call->on_page() && part->call->approval.edited) facts_[hash_of(id)] |= is_edited;
    }
    Json sent = as_stored == nullptr ? message : *as_stored;
    messages_.push(sent.set("id", id).set("tool_calls", message["tool_calls"]));
  }

  Json write_call(std::string_view message_id, const Part& part) {
    const ToolCall& call = *part.call;
    Json result = part.opaque["result"];
    if (!result.present()) {
      result = tool_message(part.id, call.name, result_content(call, true),
                            told_outcome(call).kind == Outcome::Kind::result);
    }
    if (!result["id"].is_string()) result.set("id", concat({message_id, "-", part.id}));
    results_.push(std::move(result));
    return Json::typed("tool_call").set("id", part.id).set("name", call.name).set("args", outgoing_input(call));
  }

  std::map<std::uint64_t, std::uint64_t> facts_;
};

// The changes that turn the server's thread into the shown branch. `open_calls` are the unanswered calls that the
// thread ends with, and are absent unless it has just been read.
Json thread_changes(const State& state, const Json& stored_ids, Json open_calls) {
  ThreadWriter writer(state);
  for (const Json& id : stored_ids) writer.facts(id) |= is_stored;
  Json news;
  bool step_is_stored = false;
  for (const Json& message : writer.write_branch()) {
    const std::uint64_t facts = writer.facts(message["id"]) |= is_known;
    const bool stored = (facts & is_stored) != 0;
    if (const std::string_view call_id = message.string("tool_call_id"); call_id.empty()) {
      step_is_stored = stored;
      // If the thread has this message but lacks earlier ones, the graph dropped those itself, so they are not sent
      // again.
      if (stored) news = {};
    } else if (step_is_stored && open_calls.present()) {
      // The thread has a result for this call, though the page may never have seen it. That result stands.
      if (!open_calls.member(call_id).present()) continue;
      open_calls.erase(call_id);
    }
    if (!stored || (facts & is_edited) != 0) news.push(message);
  }

  Json changes = Json::array();
  for (const auto& message : state.tree.messages()) writer.write(*message);
  for (const Json& message : writer.take()) {
    std::uint64_t& facts = writer.facts(message["id"]);
    // A message of another branch is removed if the thread holds it, or if what it holds is not known, as after a
    // reload.
    if ((facts & is_known) == 0 && (stored_ids.size() == 0 || (facts & is_stored) != 0)) {
      add_removal(changes, message["id"]);
      facts |= is_removed;
    }
    facts |= is_known;
  }
  // The thread may end with messages that the page never saw. They are removed only if the request leaves their branch.
  const Json* unseen = stored_ids.end();
  while (unseen != stored_ids.begin() && (writer.facts(unseen[-1]) & is_known) == 0) --unseen;
  const auto goes = [&writer](const Json& id) { return (writer.facts(id) & is_removed) != 0; };
  const Json* const first_removed = std::ranges::find_if(stored_ids, goes);
  const bool leaves_branch = changes.size() > 0 || (request_kind(state) == RequestKind::regenerate && news.size() == 0);
  if (open_calls.present() && leaves_branch && unseen != stored_ids.begin()) {
    for (const Json* id = std::min(unseen, first_removed); id != stored_ids.end(); ++id) {
      if ((writer.facts(*id) & is_known) == 0) add_removal(changes, *id);
    }
  } else {
    for (const Json& call : open_calls)
      changes.push(tool_message(call.key(), call.string("name"), Json::of_string(unknown_words)));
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
      // A question with no answer gets `false`. A sentence of refusal would count as yes in a graph's `if (answer)`.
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

OwnRequest LangGraph::thread_request(const State& state) const {
  const Message* const earlier = state.run.answer->parent->parent;
  const auto was_cut = [&state](const auto& message) {
    return message->role == Role::assistant && message->status != MessageStatus::done &&
           (message.get() != state.run.answer || state.run.due == RequestKind::retry);
  };
  // After a reload, it is not known which of the answers was the last.
  const bool follows_cut = behind_ || (earlier != nullptr && earlier->status != MessageStatus::done) ||
                           (stored_.size() == 0 && std::ranges::any_of(state.tree.messages(), was_cut));
  if (!follows_cut || asked_ || state.run.due == RequestKind::continuation) return {};
  return effect::Call{"GET", concat({thread_path_, "/state"})};
}

Request LangGraph::encode(const State& state) const {
  const bool continues = state.run.due == RequestKind::continuation;
  Request request{.path = concat({thread_path_, "/runs/stream"})};
  Json& body = request.body;
  Json changes = thread_changes(state, stored_, asked_ ? calls_ : Json::none());
  // A thread that could not be read may end with a call that has run, which going on from there would run again.
  const bool takes_up_retry = state.run.due == RequestKind::retry && changes.size() == 0 && calls_.present();
  if (const Json answers = continues ? interrupt_answers(state) : Json(); answers.present()) {
    // Older servers give an interrupt no id to answer it by.
    const bool keyed = answers.back().key().size() == interrupt_id_size;
    Json& command = body.ensure("command", Json::Kind::object).set("resume", keyed ? answers : answers.back());
    // The graph writes the results itself, but knows nothing of an edit.
    if (const Json& edited = changes.at(0); edited["tool_calls"].present())
      command.ensure("update", Json::Kind::object).ensure("messages", Json::Kind::array).push(edited);
  } else if (continues ? passes_breakpoint(state) : takes_up_retry) {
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
  // The page's `input` sets the other keys of the graph's state, but only in a run that takes an input.
  request.merge.set("input", body["input"].is_object() ? "under" : "keep");
  return request;
}

}  // namespace runglass
