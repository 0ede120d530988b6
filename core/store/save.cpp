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

Json describe(const State& state, Node& node) {
  Fields field;
  Json& record = field.written();
  if (node.is_message) {
    record.set("type", "message");
    link(field, "parent", static_cast<Message&>(node).parent);
    for (const Part* part : node.parts) record.ensure("parts", Json::Kind::array).push(Json::of_number(part->key));
  } else {
    auto& part = static_cast<Part&>(node);
    record.set("type", name_of(part.kind));
    if (!is_placed(part)) {
      list_times(field, part);
      return std::move(record.set_bool("removed", true));
    }
    link(field, "subagent", part.subagent);
    record.set_if_true("inputIsText", part.call && part.call->input.is_text());
    record.set_if_true("question", std::ranges::find(state.questions, &part) != state.questions.end());
  }
  list_fields(field, node);
  return std::move(record);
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

// The reducer marks a node as changed only when a view would show the change. What is stored but never shown, such as
// the delivery of a decision, changes only in the current answer, open calls and questions. So those are always
// examined.
void touch_live_nodes(State& state) {
  const auto touch_all = [&state](const std::vector<Part*>& parts) {
    for (Part* part : parts) state.tree.touch_content(*part);
  };
  touch_all(state.questions);
  touch_all(state.open_calls);
  if (state.run.answer == nullptr) return;
  state.tree.touch_content(*state.run.answer);
  touch_all(state.run.answer->parts);
}

}  // namespace

void Archive::mark(const Node& node, Key& first) {
  if (node.key == 0) return;
  while (slots_.size() <= node.key) slots_.emplace_back();
  slots_[node.key].node = const_cast<Node*>(&node);
  slots_[node.key].due = true;
  first = std::min(first, node.key);
}

// Gives the lowest key that it marked.
Key Archive::mark_changes(const Tree& tree) {
  auto first = static_cast<Key>(slots_.size());
  for (const Node* node = tree.last_revised(); node != nullptr && node->revised > revision_;
       node = node->revised_before) {
    mark(*node, first);
    if (!node->is_message) continue;
    // If this message was inserted above others, their `parent` has changed.
    for (const Message* child : static_cast<const Message*>(node)->children) mark(*child, first);
  }
  return first;
}

Json Archive::save_node(const State& state, Slot& slot, bool whole) {
  Json record = if_changed(describe(state, *slot.node), slot.fields_hash, whole);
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
  touch_live_nodes(state);
  for (Key key = mark_changes(state.tree); key < slots_.size(); ++key) {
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
  touch_live_nodes(state);
  if (entry.present()) entry.set_number("entry", entries_++);
  return entry;
}

void Archive::mark_saved(State& state) {
  const std::uint32_t entries = entries_;
  if (entries > 0) save(state, {}, false);
  entries_ = entries;
}

}  // namespace runglass
