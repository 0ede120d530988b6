#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/incoming.hpp"
#include "wire/langgraph/langgraph.hpp"

namespace runglass {
namespace {

using namespace langgraph;

constexpr const char* unread_modes[] = {"messages/metadata", "values", "updates", "tools",    "tasks",
                                        "checkpoints",       "debug",  "events",  "feedback", "lifecycle"};

// The bits in `seen_` for a message: it has come before, its usage has been counted, and it has come whole; the
// thread has held it.
constexpr std::uint64_t is_listed = 1;
constexpr std::uint64_t is_counted = 2;
constexpr std::uint64_t is_final = 4;
constexpr std::uint64_t is_kept = 8;

}  // namespace

void LangGraph::configure(const Config& config, const Json& options) {
  thread_path_ = concat({"/threads", path_segment(config.thread_id)});
  for (const Json& tool : config.tools) {
    if (is_offered(tool)) offered_.put(tool.key(), Json::object());
  }
  note_stored(options["messages"]);
}

void LangGraph::begin_response(RequestKind /*kind*/) {
  run_id_.clear();
  started_ = asked_ = succeeded_ = false;
  behind_ = true;
  restart();
}

void LangGraph::restart() {
  texts_.forget();
  seen_.clear();
  calls_ = Json::object();
  passing_ = page_calls_ = {};
  finish_reason_.clear();
  sends_values_ = at_rest_ = false;
}

void LangGraph::read_headers(const Json& headers) {
  const std::string_view location = headers.string("content-location");
  if (const std::size_t runs = location.rfind("/runs/"); runs != std::string_view::npos && run_id_.empty()) {
    const std::string_view rest = location.substr(runs + 6);
    run_id_ = rest.substr(0, rest.find_first_of("/?"));
  }
}

OwnRequest LangGraph::run_request(const char* method, const char* path) const {
  if (run_id_.empty()) return std::nullopt;
  return effect::Call{method, concat({thread_path_, "/runs", path_segment(run_id_), path})};
}

void LangGraph::decode(std::string_view name, const Json& data, EventSink& sink) {
  // A transport gives events as the SDK's client does.
  if (name.empty() && !data.string("event").empty()) return decode(data.string("event"), data["data"], sink);
  const std::string_view mode = name.substr(0, name.find('|'));
  if (mode == "messages") {
    if (!data.at(0).is_object()) return sink.malformed(name);
    read_message(data.at(0), Form::delta, sink);
  } else if (mode == "messages/partial" || mode == "messages/complete") {
    for (const Json& message : data)
      read_message(message, mode.ends_with("partial") ? Form::so_far : Form::whole, sink);
  } else if (name == "values") {
    read_values(data, sink);
  } else if (name == "updates") {
    for (const Json& update : data) {
      const Json& messages = update["messages"];
      if (messages.is_object()) read_message(messages, Form::whole, sink);
      for (const Json& message : messages) read_message(message, Form::whole, sink);
    }
    read_interrupts(data["__interrupt__"], sink);
  } else if (mode == "metadata") {
    // The `metadata` event comes again in a replay, and when the server tries the run once more.
    const bool same_run = std::exchange(started_, true) && data.string("run_id") == run_id_;
    if (data["run_id"].is_string()) run_id_ = data.string("run_id");
    restart();
    sink.emit(RunStarted{run_id_, {}, same_run});
  } else if (mode == "custom") {
    sink.emit(TransientData{mode, data});
  } else if (mode == "error") {
    sink.emit(RunFailed{{}, error_message(data)});
  } else if (mode == "end") {
    end_run(data["status"].is_string() ? data.string("status") : "success", sink);
  } else if (index_in(unread_modes, mode) == std::size(unread_modes)) {
    sink.unknown(name);
  }
}

void LangGraph::read_message(const Json& message, Form form, EventSink& sink) {
  const std::string_view id = message.string("id");
  std::uint64_t& seen = seen_[hash_of(id)];
  const std::uint64_t before = seen;
  if ((before & is_final) != 0) return;
  seen |= is_listed;
  if (before == 0 && !id.empty()) passing_.push(Json::of_string(id));
  if (!is_from_model(message)) {
    if (!message["tool_call_id"].is_string()) return;
    if (!id.empty()) seen |= is_final;
    at_rest_ = false;
    end_messages(sink);
    calls_.erase(message.string("tool_call_id"));
    return read_result(message, sink);
  }
  at_rest_ = false;
  if (before == 0 || form == Form::whole) finish_reason_.clear();
  note_finish_reason(message);
  const Json& usage = message["usage_metadata"];
  if (usage.is_object() && (form == Form::delta || (before & is_counted) == 0)) {
    seen |= is_counted;
    sink.emit(UsageAdded{usage["input_tokens"].number(), usage["output_tokens"].number()});
  }
  if (form == Form::whole && !id.empty()) seen |= is_final;
  std::string joined;
  for (const PartKind kind : {PartKind::reasoning, PartKind::text}) {
    const std::string_view text = prose_of(message, kind, joined);
    if (!text.empty()) texts_.write(sink, {kind, id, text, form != Form::delta}, id);
  }
  const Json& pieces = message["tool_call_chunks"];
  for (const Json& call : form == Form::delta && pieces.size() > 0 ? pieces : message["tool_calls"]) {
    read_call(id, call, form, sink);
  }
  if (form == Form::whole) end_messages(sink);
}

// LangChain passes the provider's reason on under the provider's own name for it.
void LangGraph::note_finish_reason(const Json& message) {
  for (const char* holder : {"response_metadata", "additional_kwargs"}) {
    const Json& fields = message[holder];
    if (fields.size() == 0) continue;
    const std::string_view reason = first_string(fields, {"finish_reason", "stop_reason", "finishReason"});
    if (!reason.empty()) finish_reason_ = reason;
  }
}

void LangGraph::read_call(std::string_view message_id, const Json& call, Form form, EventSink& sink) {
  const std::string_view given_id = call.string("id");
  std::size_t place = calls_.size();
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    const Json& known = calls_.at(index);
    const bool fits =
        given_id.empty() ? !call["index"].has_value() || known["index"] == call["index"] : known.key() == given_id;
    // A node may pass a call on in a message of its own.
    if (fits && (known.string("message") == message_id || (!given_id.empty() && known["open"].is_true())))
      place = index;
  }
  if (place == calls_.size()) {
    // A call cannot be announced without an id and a name. The whole message will bring it later.
    if (given_id.empty() || call.string("name").empty()) return;
    calls_.add(Json::Kind::object, given_id).set("message", message_id).merge(call.pick({"name", "index"}), false);
    calls_.edit(place).set_bool("open", true);
    sink.emit(ToolStarted{given_id, call.string("name"), {message_id}});
  }
  Json& known = calls_.edit(place);
  const Json& args = call["args"];
  if (!known["open"].is_true() || !args.has_value()) return;
  if (args.is_string() && form == Form::delta) return sink.emit(ToolInputDelta{known.key(), args.string()});
  sink.emit(ToolInputDelta{known.key(), known.set("args", args)["args"].text(), true});
}

void LangGraph::end_messages(EventSink& sink) {
  texts_.end(sink);
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    Json& call = calls_.edit(index);
    if (call["open"].is_true()) sink.emit(ToolInputEnded{call.key()});
    call.erase("open");
  }
}

void LangGraph::read_values(const Json& values, EventSink& sink) {
  const Json& interrupts = values["__interrupt__"];
  end_messages(sink);
  if (const Json& messages = values["messages"]; messages.is_array()) {
    note_stored(messages);
    sends_values_ = true;
    at_rest_ = is_from_model(messages.back()) && calls_.size() == 0;
    sink.merge_history(messages, false);
    if (!interrupts.present() && !page_calls_.present()) drop_unkept(sink);
  }
  // An event that has only `__interrupt__` says nothing of the graph's state.
  if (!interrupts.present() || values.size() > 1) {
    Json state = values.is_object() ? Json::object() : values;
    for (const Json& member : values) {
      if (values.is_object() && member.key() != "messages" && &member != &interrupts) state.put(member.key(), member);
    }
    sink.emit(StateReplaced{state});
  }
  read_interrupts(interrupts, sink);
}

// Every model call in a graph streams, also one that only picks a route. The state after the step says which are
// answers.
void LangGraph::drop_unkept(EventSink& sink) {
  Json ids = Json::array();
  for (const Json& id : passing_) {
    std::uint64_t& facts = seen_[hash_of(id.string())];
    facts |= is_final;
    if ((facts & is_kept) == 0) ids.push(id);
  }
  sink.emit(MessagesDropped{ids});
}

void LangGraph::note_stored(const Json& messages) {
  stored_ = {};
  calls_ = Json::object();
  for (const Json& message : messages) {
    stored_.push(Json::of_string(id_in_history(messages, message)));
    if (message["id"].is_string()) seen_[hash_of(message.string("id"))] |= is_final | is_kept;
    calls_.erase(message.string("tool_call_id"));
    if (!message["tool_call_id"].is_string()) calls_ = Json::object();
    for (const Json& call : message["tool_calls"]) calls_.put(call.string("id"), call);
  }
}

const Json& LangGraph::read_thread(const Json& answer) {
  asked_ = true;
  calls_ = {};
  const Json& messages = answer["values"]["messages"];
  if (messages.is_array()) note_stored(messages);
  return messages;
}

// Many servers end a run's stream with no last event, which a cut on the way looks just like. If the run succeeded and
// rejoining it has not brought it to rest either, only the thread can say how it ended.
OwnRequest LangGraph::status_request() const {
  return succeeded_ && !at_rest_ ? effect::Call{"GET", concat({thread_path_, "/state"})} : run_request("GET", "");
}

void LangGraph::read_last_state(const Json& thread, EventSink& sink) {
  for (const Json& message : thread["values"]["messages"]) {
    if (std::ranges::count(passing_, message["id"]) > 0) read_message(message, Form::whole, sink);
  }
  read_values(thread["values"], sink);
  Json interrupts = Json::array();
  for (const Json& task : thread["tasks"]) {
    for (const Json& interrupt : task["interrupts"]) interrupts.push(interrupt);
  }
  if (interrupts.size() > 0 || thread["next"].size() > 0) read_interrupts(interrupts, sink);
  end_run("success", sink);
}

void LangGraph::read_status(const Json& answer, EventSink& sink) {
  if (succeeded_ && answer["values"].is_object()) return read_last_state(answer, sink);
  // A run that succeeded may have said more than arrived. A stream with messages and no `values` never shows whether it
  // is whole, and is taken to be.
  const bool may_be_short = !at_rest_ && (sends_values_ || passing_.size() == 0);
  if (answer.is("status", "success") && may_be_short && !std::exchange(succeeded_, true)) return;
  if (!answer.is("status", "pending") && !answer.is("status", "running")) end_run(answer.string("status"), sink);
}

void LangGraph::end_run(std::string_view status, EventSink& sink) {
  if (status == "interrupted" || status == "rollback") return sink.emit(RunCancelled{});
  if (status == "error" || status == "timeout") {
    return sink.emit(RunFailed{{}, concat({"The run ended with the status ", status, "."})});
  }
  if (status != "success") return;
  behind_ = false;
  for (const Json& id : passing_) stored_.push(id);
  end_messages(sink);
  // A graph may end with no words at all, so only a reason that casts doubt on the answer is passed on.
  const RunFinished last = finish_for(finish_reason_);
  const bool whole = last.ending == RunFinished::Ending::whole;
  sink.emit(RunFinished{.reason = whole ? "" : last.reason, .page_calls = page_calls_, .ending = last.ending});
}

}  // namespace runglass
