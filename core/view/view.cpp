#include "view/view.hpp"

#include <algorithm>
#include <utility>

#include "base/json_patch.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "view/describe.hpp"
#include "view/stop_outcome.hpp"

namespace runglass {
namespace {

constexpr Key thread_key = 0;

bool is_described(const Node& node) {
  if (node.is_message) return true;
  const auto& part = static_cast<const Part&>(node);
  return node.key != thread_key && is_visible(part.kind) && part.message != nullptr && part.message->is_message;
}

std::vector<std::uint32_t> shown_parts(const Node& node) {
  std::vector<std::uint32_t> keys;
  for (const Part* part : node.parts) {
    if (is_shown(*part) && (!node.is_message || part->subagent == nullptr)) keys.push_back(part->key);
  }
  return keys;
}

}  // namespace

std::string View::pull(State& state, const Drain& drain) {
  if (drain) {
    drain_ = [this, &drain](std::string_view piece) {
      drained_ = true;
      drain(piece);
    };
  }
  out_ = Buffer(drain_);
  const Tree& tree = state.tree;
  const auto each_changed = [&](auto&& visit) {
    for (const Node* node = tree.last_revised(); node != nullptr && node->revised > revision_;
         node = node->revised_before) {
      if (is_described(*node)) visit(*node);
    }
  };
  write_fields(state);
  each_changed([&](const Node& node) { write_node(state, node); });
  write_step_times(tree);
  if (state.run_revised > revision_) write_stop_outcomes(state);
  // Lists come last, so that every node in them is known.
  each_changed([&](const Node& node) {
    if (node.parts_revised > revision_) write_children(node.key, shown_parts(node));
  });
  if (tree.branch_revised() > revision_) {
    std::vector<std::uint32_t> keys;
    for (const Message* message : tree.branch()) {
      if (is_shown(*message)) keys.push_back(message->key);
    }
    write_children(thread_key, std::move(keys));
  }
  revision_ = state.tree.close_revision();
  if (out_.size() > 0) out_ += "]]";
  drain_ = {};
  drained_ = false;
  return std::string(std::exchange(out_, {}));
}

View::Seen& View::seen(Key key) {
  while (seen_.size() <= key) seen_.emplace_back();
  return seen_[key];
}

// Writes the start of an operation. The caller adds its last argument, and the next call, or `pull`, closes it.
void View::begin(const char* operation, Key key) {
  if (drained_) {
    drain_(out_ += "]]");
    drain_("\n");
    out_.clear();
    drained_ = false;
  }
  out_ += out_.size() == 0 ? "[[\"" : "],[\"";
  out_ += operation;
  out_ += "\",";
  out_ += std::to_string(key);
  out_ += ',';
}

void View::write_field(const char* name, const Json& value) {
  begin("field", thread_key);
  write_json_string(out_, name);
  out_ += ',';
  value.write(out_);
}

void View::write_patch(Key key, const char* name, std::string_view patch) {
  if (patch.empty()) return;
  begin("patch", key);
  write_json_string(out_, name);
  out_ += ',';
  out_ += patch;
}

void View::write_queue(const State& state) {
  const std::size_t known = std::exchange(queued_, state.queue.size());
  if (state.queue_revised > revision_) return write_field("queue", describe_queue(state, 0));
  if (known == queued_) return;
  Json patch;
  for (const Json& queued : describe_queue(state, known)) patch.push(appending(queued));
  write_patch(thread_key, "queue", patch.dump());
}

void View::write_fields(const State& state) {
  if (revision_ == 0) write_field("threadId", Json::of_string(state.config.thread_id));
  if (revision_ == 0 && state.config.file_types.present()) write_field("fileTypes", state.config.file_types);
  if (state.run_revised > revision_) {
    if (Json run = describe_run(state); run != run_) write_field("run", run_ = std::move(run));
  }
  if (revision_ == 0 || connection_ != state.connection) {
    write_field("connection", Json().set("status", name_of(connection_ = state.connection)));
  }
  write_queue(state);
  if (state.shared_log.replaced_after(revision_) && state.shared.present()) {
    write_field("state", state.shared);
  } else {
    write_patch(thread_key, "state", state.shared_log.patch_after(revision_));
  }
  if (state.diagnostics_log.replaced_after(revision_)) {
    write_field("diagnostics", describe_diagnostics(state));
  } else {
    write_patch(thread_key, "diagnostics", state.diagnostics_log.patch_after(revision_));
  }
}

void View::write_node(const State& state, const Node& node) {
  const auto* part = static_cast<const Part*>(node.is_message ? nullptr : &node);
  if (node.fields_revised > revision_ || (part != nullptr && part->data_log.replaced_after(revision_))) {
    begin("node", node.key);
    (part == nullptr ? describe_message(state, static_cast<const Message&>(node)) : describe_part(state, *part))
        .write(out_);
  } else if (part != nullptr) {
    write_patch(node.key, "data", part->data_log.patch_after(revision_));
  }
  if (part == nullptr) {
    const auto& message = static_cast<const Message&>(node);
    if (node.fields_revised <= revision_) return;
    write_branches(message);
    if (message.status == MessageStatus::interrupted) stop_outcomes_[node.key] = describe_stop(state, message);
    return;
  }
  if (is_prose(part->kind)) write_text(*part);
  if (part->call) write_input(*part);
}

// Every version of an answer lists all the versions, so a list is written as its difference from the one before.
void View::write_branches(const Message& message) {
  std::vector<const std::string*> ids;
  for (const Message* sibling : message.parent->children) {
    if (is_shown(*sibling)) ids.push_back(&sibling->id);
  }
  if (ids.size() == 1) ids.clear();
  if (!std::exchange(seen(message.key).has_branches, !ids.empty()) && ids.empty()) return;
  std::size_t kept = 0;
  while (kept < ids.size() && kept < branches_.size() && *ids[kept] == branches_[kept]) ++kept;
  while (branches_.size() > kept) branches_.pop_back();
  Json added = Json::array();
  for (std::size_t index = kept; index < ids.size(); ++index) {
    added.add(Json::Kind::string, {}, branches_.emplace_back(*ids[index]));
  }
  begin("branches", message.key);
  out_ += std::to_string(kept);
  out_ += ',';
  added.write(out_);
}

// The outcome of a Stop follows from the message's calls and from the run, which change without the message.
void View::write_stop_outcomes(const State& state) {
  for (auto& [key, told] : stop_outcomes_) {
    const Message* const message = state.tree.message_at(key);
    if (message == nullptr) continue;
    Json outcome = describe_stop(state, *message);
    if (!outcome.present() || outcome == told) continue;
    told = std::move(outcome);
    begin("node", key);
    describe_message(state, *message).write(out_);
  }
}

// Times stand apart from the parts, so that the same bytes give the same parts whenever they arrive. Those of a part
// that was taken out stay, so that every reader has the same table.
void View::write_step_times(const Tree& tree) {
  Json patch = Json::array();
  for (const Node* node = tree.last_revised(); node != nullptr && node->revised > revision_;
       node = node->revised_before) {
    if (node->is_message || node->key == thread_key) continue;
    const auto& part = static_cast<const Part&>(*node);
    const Instant latest = std::max(part.started_at, part.ended_at);
    if (part.started_at == 0 || std::exchange(seen(part.key).latest_time, latest) == latest) continue;
    Json& operation = patch.add(Json::Kind::object);
    operation.set("op", "add").set("path", concat({"/", std::to_string(part.key)}));
    operation.ensure("value", Json::Kind::array).push(Json::of_number(part.started_at)).push(Json::of_number(latest));
  }
  if (patch.size() == 0) return;
  if (!std::exchange(has_step_times_, true)) write_field("stepTimes", Json::object());
  write_patch(thread_key, "stepTimes", patch.dump());
}

void View::write_text(const Part& part) {
  Seen& last = seen(part.key);
  const std::string_view text = utf8::whole_characters(part.text);
  const bool appends = last.known && last.rewrites == part.rewrites;
  if (appends && text.size() == last.text_size) return;
  begin(appends ? "append" : "text", part.key);
  write_json_string(out_, text.substr(appends ? last.text_size : 0));
  last.known = true;
  last.rewrites = part.rewrites;
  last.text_size = text.size();
}

void View::write_input(const Part& part) {
  Seen& last = seen(part.key);
  const PartialJson& input = part.call->input;
  if (!last.known || last.rewrites != input.rewrites()) {
    if (!input.value().present() && !last.known) return;
    begin("input", part.key);
    input.value().write(out_);
  } else if (last.input.is_behind(input.value())) {
    begin("grow", part.key);
    last.input.write_growth(input.value(), out_);
  }
  last.known = true;
  last.rewrites = input.rewrites();
  last.input.move_to_end(input.value());
}

void View::write_children(Key parent, std::vector<std::uint32_t> keys) {
  std::vector<std::uint32_t>& last = seen(parent).children;
  std::size_t kept = 0;
  while (kept < keys.size() && kept < last.size() && keys[kept] == last[kept]) ++kept;
  if (kept == keys.size() && kept == last.size()) return;
  begin("children", parent);
  out_ += std::to_string(kept);
  out_ += ",[";
  for (std::size_t index = kept; index < keys.size(); ++index) {
    if (index > kept) out_ += ',';
    out_ += std::to_string(keys[index]);
  }
  out_ += ']';
  last = std::move(keys);
}

}  // namespace runglass
