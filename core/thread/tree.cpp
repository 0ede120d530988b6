#include "thread/tree.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace runglass {
namespace {

constexpr char message_ids = 'm';
constexpr char shown_call_ids = 'c';
constexpr char approval_ids = 'a';

char part_ids(PartKind kind) { return static_cast<char>('0' + static_cast<int>(kind)); }

std::string index_key(char space, std::string_view id) { return concat({std::string_view(&space, 1), id}); }

bool is_removed(const Part* part) { return part->message == nullptr; }

Part* unless_removed(Node* node) {
  auto* part = static_cast<Part*>(node);
  return part == nullptr || is_removed(part) ? nullptr : part;
}

}  // namespace

bool is_shown(const Part& part) { return is_prose(part.kind) ? !part.text.empty() : is_visible(part.kind); }

bool is_shown(const Message& message) {
  return message.incomplete || std::ranges::any_of(message.parts, [](const Part* part) { return is_shown(*part); });
}

bool leads_to(const Message& message, const Message* last) {
  while (last != nullptr && last != &message) last = last->parent;
  return last != nullptr;
}

Tree::Tree() : leaf_(messages_.emplace_back(std::make_unique<Message>()).get()) { leaf_->role = Role::system; }

std::vector<Message*> Tree::branch() const {
  std::vector<Message*> shown;
  for (Message* message = root().shown_child; message != nullptr; message = message->shown_child) {
    shown.push_back(message);
  }
  return shown;
}

Message& Tree::add_message(Message& parent, Role role, std::string_view id) {
  Message& message = *messages_.emplace_back(std::make_unique<Message>());
  message.key = ++last_key_;
  message.is_message = true;
  message.role = role;
  message.parent = &parent;
  message.id = claim(message_ids, id, message);
  parent.children.push_back(&message);
  show(message);
  touch_fields(message);
  return message;
}

Message& Tree::insert_message(Message& parent, Role role, std::string_view id) {
  Message* const next = parent.shown_child;
  Message* const leaf = leaf_;
  std::vector<Message*> following = std::move(parent.children);
  parent.children.clear();
  leaf_ = &parent;
  Message& message = add_message(parent, role, id);
  message.children = std::move(following);
  message.shown_child = next;
  for (Message* child : message.children) child->parent = &message;
  if (next != nullptr) leaf_ = leaf;
  return message;
}

void Tree::name_message(Message& message, std::string_view server_id) {
  if (server_id.empty() || !message.server_id.empty()) return;
  message.server_id = server_id;
  if (message.id != server_id) message.id = claim(message_ids, server_id, message);
  touch_branches(message);
}

void Tree::show(Message& message) {
  for (Message* step = &message; step != leaf_ && step->parent != nullptr; step = step->parent) {
    if (std::exchange(step->parent->shown_child, step) != step) touch_fields(*step);
  }
  for (leaf_ = &message; leaf_->shown_child != nullptr;) leaf_ = leaf_->shown_child;
  touch_branch();
}

Part& Tree::add_part(Message& message, PartKind kind, std::string_view id, Part* subagent) {
  Part& part = *parts_.emplace_back(std::make_unique<Part>());
  part.key = ++last_key_;
  part.kind = kind;
  part.message = &message;
  part.subagent = subagent;
  part.step = std::max(message.steps, 1U) - 1;
  message.parts.push_back(&part);
  if (subagent != nullptr) subagent->parts.push_back(&part);
  rename_part(part, id);
  touch_fields(part);
  touch_place(part);
  return part;
}

void Tree::rename_part(Part& part, std::string_view id) {
  part.id = id;
  index(part_ids(part.kind), id, part);
}

ToolCall& Tree::add_call(Part& part) {
  part.call = std::make_unique<ToolCall>();
  part.call->shown_id = claim(shown_call_ids, part.id, part);
  return *part.call;
}

void Tree::sweep(Message& message) {
  std::erase_if(message.parts, is_removed);
  message.text_size = 0;
  for (Part* part : message.parts) {
    message.text_size += part->text.size();
    if (std::erase_if(part->parts, is_removed) > 0) touch_parts(*part);
    index(part_ids(part->kind), part->id, *part);
  }
  touch_parts(message);
  touch_branch();
}

Message* Tree::find_message(std::string_view id) const { return static_cast<Message*>(find(message_ids, id)); }

Message* Tree::message_at(Key key) const {
  const auto found = std::ranges::lower_bound(messages_, key, {}, [](const auto& message) { return message->key; });
  return key != 0 && found != messages_.end() && (*found)->key == key ? found->get() : nullptr;
}

Part* Tree::find_part(PartKind kind, std::string_view id) const { return unless_removed(find(part_ids(kind), id)); }
Part* Tree::find_shown_call(std::string_view shown_id) const { return unless_removed(find(shown_call_ids, shown_id)); }
Part* Tree::find_approval(std::string_view id) const { return unless_removed(find(approval_ids, id)); }
void Tree::index_approval(Part& part) { index(approval_ids, part.call->approval.id, part); }

void Tree::touch_content(Node& node) {
  node.revised = revision_;
  if (&node == last_revised_) return;
  if (node.revised_before != nullptr) node.revised_before->revised_after = node.revised_after;
  if (node.revised_after != nullptr) node.revised_after->revised_before = node.revised_before;
  node.revised_before = last_revised_;
  node.revised_after = nullptr;
  if (last_revised_ != nullptr) last_revised_->revised_after = &node;
  last_revised_ = &node;
}

void Tree::touch_fields(Node& node) {
  node.fields_revised = revision_;
  touch_content(node);
}

void Tree::touch_place(Part& part) {
  Message& message = *part.message;
  touch_parts(part.subagent != nullptr ? static_cast<Node&>(*part.subagent) : message);
  // A message comes into view with its first part that shows, and so does the choice between it and its siblings.
  const auto first = std::ranges::find_if(message.parts, [](const Part* other) { return is_shown(*other); });
  if (first == message.parts.end() || *first != &part || message.parent == nullptr) return;
  touch_branch();
  touch_branches(message);
}

// Each message lists its siblings. One that is not shown catches up when it is.
void Tree::touch_branches(Message& message) {
  touch_fields(message);
  touch_fields(*message.parent->shown_child);
}

void Tree::touch_parts(Node& node) {
  node.parts_revised = revision_;
  touch_content(node);
}

Node* Tree::find(char space, std::string_view id) const {
  const auto found = index_.find(index_key(space, id));
  return found == index_.end() ? nullptr : found->second;
}

void Tree::index(char space, std::string_view id, Node& node) { index_[index_key(space, id)] = &node; }

// Servers reuse ids, so one that is taken gets the node's key as a suffix.
std::string Tree::claim(char space, std::string_view id, Node& node) {
  std::string unique(id);
  while (space == message_ids ? find(space, unique) != nullptr : find_shown_call(unique) != nullptr) {
    unique = concat({unique, "~", std::to_string(node.key)});
  }
  index(space, unique, node);
  return unique;
}

}  // namespace runglass
