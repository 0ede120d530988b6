// Reads stored entries back into a state. An entry may be damaged or come from anyone, so every key is checked, and the
// messages must stay a tree.
#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "events/input_json.hpp"
#include "store/archive.hpp"
#include "store/records.hpp"
#include "thread/memory.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

constexpr std::size_t record_depth = 8;  // How far below the top of an entry a conversation's own JSON can lie.

constexpr const char* copies_too_much = "Its \"statePatch\" copies more than limits.memoryBytes allows.";

std::string damaged(const char* field) { return concat({"Its field \"", field, "\" is damaged."}); }

template <typename Subject>
const char* read_fields(const Json& record, Subject& subject) {
  Fields fields(record);
  list_fields(fields, subject);
  return fields.fault();
}

bool load_confirmation(const Json& record, Confirmation& confirmation) {
  const auto take = [&confirmation](const auto& request) {
    constexpr bool fits = std::is_assignable_v<Confirmation::Request&, decltype(request)>;
    if constexpr (fits) confirmation.request = request;
    return fits;
  };
  return std::visit(take, read_action(record["request"])) && read_fields(record, confirmation) == nullptr;
}

void unlink(Message& message) {
  Message* const parent = std::exchange(message.parent, nullptr);
  if (parent == nullptr) return;
  std::erase(parent->children, &message);
  parent->shown_child = parent->children.empty() ? nullptr : parent->children.back();
}

// Makes the message a child of `parent`. False if that would make a loop.
bool move_below(Message& parent, Message& message) {
  if (message.parent == &parent) return true;
  for (const Message* above = &parent; above != nullptr; above = message.children.empty() ? nullptr : above->parent) {
    if (above == &message) return false;
  }
  unlink(message);
  message.parent = &parent;
  parent.children.push_back(parent.shown_child = &message);
  return true;
}

bool load_text(Part& part, const Json& record, bool whole) {
  const bool rewritten = record["text"].present();
  const Json& text = record[rewritten ? "text" : "more"];
  if (!text.is_string() && (text.present() || (whole && (is_prose(part.kind) || part.call)))) return false;
  if (!part.call) {
    if (rewritten) {
      part.text.clear();
      ++part.rewrites;
    }
    utf8::join(part.text, text.string());
    return true;
  }
  PartialJson& input = part.call->input;
  if (rewritten) input.restart(false);
  if (record["inputIsText"].is_true()) input.read_as_text();
  if (!input.append(text.string(), json_depth_ceiling)) input.read_as_text();
  if (part.call->input_complete()) input.finish();
  return true;
}

void count_calls(State& state) {
  state.calls_in = {};
  state.open_calls.clear();
  for (const auto& message : state.tree.messages()) {
    for (Part* part : message->parts) {
      if (!part->call) continue;
      ++state.calls_in[static_cast<std::size_t>(part->call->status)];
      if (is_open(part->call->status)) state.open_calls.push_back(part);
    }
  }
  std::erase_if(state.questions, [](const Part* part) { return part->message == nullptr; });
}

}  // namespace

Node* Archive::node_at(const Json& key) const {
  return key.count() < slots_.size() ? slots_[key.count()].node : nullptr;
}

Message* Archive::message_at(const Json& key) const {
  Node* const node = node_at(key);
  return node != nullptr && node->is_message ? static_cast<Message*>(node) : nullptr;
}

Part* Archive::part_at(const Json& key) const {
  Node* const node = node_at(key);
  return node != nullptr && !node->is_message ? static_cast<Part*>(node) : nullptr;
}

// The tree gives out keys in order, and records are stored in that order, so each node gets the key that it had. It is
// linked to its message or parent later.
const char* Archive::make_node(Tree& tree, const Json& record) {
  if (record["key"].count() != slots_.size()) return "key";
  Node* node = nullptr;
  if (record.is("type", "message")) {
    Message& message = tree.add_message(tree.root(), Role::assistant, record.string("id"));
    unlink(message);
    node = &message;
  } else {
    const std::size_t kind = index_in(part_kind_names, record.string("type"));
    if (kind == std::size(part_kind_names)) return "type";
    Part& part = tree.add_part(tree.root(), static_cast<PartKind>(kind), record.string("shownId"));
    if (part.kind == PartKind::tool) tree.add_call(part);
    tree.root().parts.clear();
    part.message = nullptr;
    node = &part;
  }
  slots_.emplace_back().node = node;
  return nullptr;
}

const char* Archive::load_part(State& state, Part& part, const Json& record) {
  if (record["removed"].is_true()) {
    Fields fields(record);
    list_times(fields, part);
    state.tree.touch_content(part);
    return fields.fault();
  }
  if (record["type"].present()) {
    if (const char* fault = read_fields<Node>(record, part)) return fault;
    part.opaque.share_text_with(part.fields);
    if (const Json& citations = part.fields["citations"]; citations.is_object()) return "fields";
    part.subagent = part_at(record["subagent"]);
    if (part.subagent != nullptr && (part.subagent->kind != PartKind::subagent || part.subagent->key >= part.key)) {
      return "subagent";
    }
    std::erase(state.questions, &part);
    if (part.call && record["question"].is_true()) state.questions.push_back(&part);
    if (part.call && !part.call->approval.id.empty()) state.tree.index_approval(part);
    state.tree.rename_part(part, std::string(part.id));
    state.tree.touch_fields(part);
  }
  if (!load_text(part, record, entries_ == 0)) return "text";
  state.tree.touch_content(part);
  if (part.message != nullptr) state.tree.touch_place(part);
  return nullptr;
}

const char* Archive::load_message(Tree& tree, Message& message, const Json& record) {
  Message* const parent = record["parent"].present() ? message_at(record["parent"]) : &tree.root();
  if (parent == nullptr || !move_below(*parent, message)) return "parent";
  // The server may have given the message another id since the last entry. Naming it again also updates its siblings'
  // lists of branches.
  message.server_id.clear();
  tree.name_message(message, record.string("id"));
  if (const char* fault = read_fields<Node>(record, message)) return fault;

  for (Part* part : message.parts) {
    part->message = nullptr;
    part->parts.clear();
  }
  message.parts.clear();
  for (const Json& key : record["parts"]) {
    Part* const part = part_at(key);
    if (part == nullptr || part->message != nullptr) return "parts";
    part->message = &message;
    message.parts.push_back(part);
  }
  for (Part* part : message.parts) {
    if (part->subagent != nullptr && part->subagent->message == &message) part->subagent->parts.push_back(part);
    if (part->kind == PartKind::subagent) part->parts_revised = tree.revision();
    tree.touch_fields(*part);
  }
  tree.sweep(message);
  return nullptr;
}

const char* Archive::load_run(State& state, const Json& record) {
  if (const char* fault = read_fields(record, state)) return fault;
  state.run.answer = message_at(record["answer"]);
  if (state.run.answer == nullptr && (record["answer"].present() || state.run.due != RequestKind::none))
    return "answer";
  state.confirmation.reset();
  if (const Json& stored = record["confirmation"];
      stored.present() && !load_confirmation(stored, state.confirmation.emplace()))
    return "confirmation";
  state.unsettled.clear();
  for (const Json& stored : record["unsettled"]) {
    UnsettledRun& run = state.unsettled.emplace_back();
    run.answer = message_at(stored["answer"]);
    if (read_fields(stored, run) != nullptr || run.answer == nullptr) return "unsettled";
  }
  // The first release did not write the list, and there any run that ended badly may have left work unseen.
  const bool ended_badly = state.run.status == RunStatus::error || state.run.status == RunStatus::interrupted;
  if (!record["unsettled"].present() && ended_badly && state.run.answer != nullptr) leave_unsettled(state);
  Message* const leaf = message_at(record["leaf"]);
  if (leaf == nullptr) return record["leaf"].present() ? "leaf" : nullptr;
  state.tree.show(*leaf);
  return nullptr;
}

// Messages come last, as they name their parts and may name a parent with a higher key.
const char* Archive::load_nodes(State& state, const Json& records) {
  const char* fault = nullptr;
  for (const Json& record : records) {
    if (node_at(record["key"]) == nullptr) fault = make_node(state.tree, record);
    if (Part* part = part_at(record["key"])) fault = load_part(state, *part, record);
    if (fault != nullptr) return fault;
  }
  for (const Json& record : records) {
    if (Message* message = message_at(record["key"])) fault = load_message(state.tree, *message, record);
    if (fault != nullptr) break;
  }
  return fault;
}

const char* Archive::load_entry(State& state, const Json& entry) {
  Tree& tree = state.tree;
  Message& leaf = tree.leaf();
  if (entry["entry"].number(-1) != entries_) return "entry";
  if (const char* fault = load_nodes(state, entry["nodes"])) return fault;
  tree.show(tree.root());
  tree.show(leaf);
  if (entry["run"].present() || entries_ == 0) {
    if (const char* fault = load_run(state, entry["run"])) return fault;
  }
  count_calls(state);
  state.last_streamed = nullptr;

  if (entry["state"].present()) {
    state.shared = entry["state"];
    state.shared_log.note_replacement(tree.revision());
  }
  if (const Json& patch = entry["statePatch"]; patch.present()) {
    const PatchStatus status = patch_value(state, state.shared, state.shared_log, patch, json_depth_ceiling);
    if (status != PatchStatus::applied) return status == PatchStatus::too_large ? copies_too_much : "statePatch";
  }
  if (entry["queue"].present()) {
    state.queue.clear();
    state.queue_revised = tree.revision();
  }
  for (const Json& queued : entry["queue"]) {
    Action action = read_action(queued["action"]);
    auto* const send = std::get_if<action::Send>(&action);
    if (send == nullptr) return "queue";
    send->after = queued["after"].count();
    state.queue.push_back({std::string(queued.string("id")), std::move(*send), queued["held"].is_true()});
  }
  for (const Json& item : entry["stream"]) live_response_.add(item);
  ++entries_;
  return nullptr;
}

std::string Archive::load(State& state, std::string_view protocol, std::string_view text) {
  const Json entry = parse_json(text, json_depth_ceiling + record_depth);
  if (!entry.present()) return "It is not whole, valid JSON.";
  if (entries_ == 0 || entry["format"].present()) {
    if (!entry.is("format", thread_format)) return "It is not a Runglass thread.";
    if (entry["version"].count() > thread_format_version) {
      return concat({"Its format is version ", entry["version"].dump(), ", which needs a newer Runglass."});
    }
    // A device that follows a server reads no stream and makes no request.
    if (entry.string("protocol") != protocol && !state.config.follows_server)
      return concat({"It is for the protocol ", entry["protocol"].dump(), "."});
    if (entry["version"].count() == 0) return damaged("version");
    entries_ = 0;
  }
  const char* const fault = load_entry(state, entry);
  if (fault == copies_too_much) return fault;
  return fault == nullptr ? std::string() : damaged(fault);
}

}  // namespace runglass
