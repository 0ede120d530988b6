#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "events/input_json.hpp"
#include "store/archive.hpp"
#include "store/records.hpp"

namespace runglass {
namespace {

bool is_placed(const Part& part) { return part.message != nullptr && part.message->is_message; }

void link(Fields& field, const char* name, const Node* node) {
  Key key = node == nullptr ? 0 : node->key;
  field(name, key);
}

void mark_if(Fields& field, const char* name, bool value) { field(name, value); }

// All of a node's record but its type, which never changes, and its text.
void list_record(Fields& field, const State& state, Node& node) {
  if (node.is_message) {
    link(field, "parent", static_cast<Message&>(node).parent);
    for (const Part* part : node.parts) field.append("parts", part->key);
  } else {
    auto& part = static_cast<Part&>(node);
    if (!is_placed(part)) {
      list_times(field, part);
      return mark_if(field, "removed", true);
    }
    link(field, "subagent", part.subagent);
    mark_if(field, "inputIsText", part.call && part.call->input.is_text());
    mark_if(field, "question", std::ranges::find(state.questions, &part) != state.questions.end());
  }
  list_fields(field, node);
}

// The node's record, or nothing if it is the one that is stored. Most nodes that are examined have not changed.
Json describe_if_changed(const State& state, Node& node, std::uint64_t& stored_digest, bool always) {
  std::uint64_t digest = 0;
  Fields digested(digest);
  list_record(digested, state, node);
  if (std::exchange(stored_digest, digest) == digest && !always) return {};
  Fields field;
  field.written().set("type", node.is_message ? "message" : name_of(static_cast<Part&>(node).kind));
  list_record(field, state, node);
  return std::move(field.written());
}

Json describe(Confirmation& confirmation) {
  Fields field;
  list_fields(field, confirmation);
  return field.written().set("request",
                             std::visit([](const auto& each) { return write_action(each); }, confirmation.request));
}

Json describe_unsettled(State& state) {
  Json records = Json::array();
  for (UnsettledRun& run : state.unsettled) {
    if (run.standing == UnsettledRun::Standing::harmless) continue;
    Fields field;
    list_fields(field, run);
    link(field, "answer", run.answer);
    records.push(std::move(field.written()));
  }
  return records;
}

// The record, or nothing if it is the one that is stored.
Json if_changed(Json record, std::uint64_t& stored_hash, bool always) {
  const std::uint64_t hash = record.hash();
  if (std::exchange(stored_hash, hash) == hash && !always) record = {};
  return record;
}

}  // namespace

void Archive::mark(const Node& node) {
  if (node.key == 0) return;
  while (slots_.size() <= node.key) slots_.emplace_back();
  slots_[node.key].node = const_cast<Node*>(&node);
  slots_[node.key].due = true;
  first_due_ = std::min(first_due_, node.key);
}

// The reducer marks a node as changed only when a view would show the change. What is stored but never shown, such as
// the delivery of a decision, changes only in the current answer, open calls and questions. So those are examined in
// every save, and in the one after, by when they may have ceased to be such.
void Archive::mark_live_nodes(const State& state) {
  const auto mark_all = [this](const std::vector<Part*>& parts) {
    for (const Part* part : parts) mark(*part);
  };
  mark_all(state.questions);
  mark_all(state.open_calls);
  if (state.run.answer == nullptr) return;
  mark(*state.run.answer);
  mark_all(state.run.answer->parts);
}

void Archive::mark_changes(const Tree& tree) {
  for (const Node* node = tree.last_revised(); node != nullptr && node->revised > revision_;
       node = node->revised_before) {
    mark(*node);
    if (!node->is_message) continue;
    // If this message was inserted above others, their `parent` has changed.
    for (const Message* child : static_cast<const Message*>(node)->children) mark(*child);
  }
}

Json Archive::save_node(const State& state, Slot& slot, bool whole) {
  Json record = describe_if_changed(state, *slot.node, slot.fields_hash, whole);
  if (const auto* part = static_cast<const Part*>(slot.node->is_message ? nullptr : slot.node);
      part != nullptr && is_placed(*part)) {
    const std::string_view text = part->call ? part->call->input.source() : part->text;
    const std::uint32_t rewrites = part->call ? part->call->input.rewrites() : part->rewrites;
    if (std::exchange(slot.rewrites, rewrites) != rewrites || whole || slot.text_size > text.size()) {
      if (is_prose(part->kind) || part->call) record.set("text", text);
    } else {
      record.set_if_any("more", text.substr(slot.text_size));
    }
    // Text that ends in half a surrogate pair has those bytes rewritten when the other half comes. It cannot then be
    // appended to, so SIZE_MAX makes the next entry hold it whole.
    slot.text_size = utf8::whole_characters(text).size() == text.size() ? text.size() : SIZE_MAX;
  }
  if (record.present()) record.set_number("key", slot.node->key);
  return record;
}

Json Archive::save(State& state, std::string_view protocol, bool whole) {
  Json entry;
  whole = whole || entries_ == 0;
  if (whole) {
    entry.set("format", thread_format).set_number("version", thread_format_version);
    entry.set("protocol", protocol).set("threadId", state.config.thread_id);
    entries_ = revision_ = 0;
  }
  mark_live_nodes(state);
  mark_changes(state.tree);
  for (Key key = std::exchange(first_due_, none_due); key < slots_.size(); ++key) {
    if (!std::exchange(slots_[key].due, false)) continue;
    if (Json record = save_node(state, slots_[key], whole); record.present()) {
      entry.ensure("nodes", Json::Kind::array).push(std::move(record));
    }
  }

  Fields run;
  list_fields(run, state);
  link(run, "answer", state.run.answer);
  link(run, "leaf", &state.tree.leaf());
  run.written().set("unsettled", describe_unsettled(state));
  if (state.confirmation) run.written().set("confirmation", describe(*state.confirmation));
  entry.set("run", if_changed(std::move(run.written()), slots_[0].fields_hash, whole));
  if (state.shared_log.replaced_after(revision_)) {
    entry.set("state", state.shared);
  } else {
    entry.set("statePatch", parse_json(state.shared_log.patch_after(revision_), json_depth_ceiling));
  }
  if (std::max(state.queue_revised, state.queue_grown) > revision_) {
    Json& queue = entry.ensure("queue", Json::Kind::array);
    for (const QueuedMessage& queued : state.queue) {
      queue.add(Json::Kind::object)
          .set("id", queued.id)
          .set("action", write_action(queued.send))
          .set_bool("held", queued.held);
      if (queued.send.after != 0) queue.edit(queue.size() - 1).set_number("after", queued.send.after);
    }
  }
  entry.set("stream", live_response_.take_news(whole));

  revision_ = state.tree.close_revision();
  mark_live_nodes(state);
  if (entry.present()) entry.set_number("entry", entries_++);
  return entry;
}

void Archive::mark_saved(State& state) {
  const std::uint32_t entries = entries_;
  if (entries > 0) save(state, {}, false);
  entries_ = entries;
}

}  // namespace runglass
