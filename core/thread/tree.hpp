#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "thread/model.hpp"

namespace runglass {

// The messages, with edits and regenerations as branches, and a record of what changed for the views.
class Tree {
 public:
  Tree();

  Message& root() { return *messages_.front(); }
  const Message& root() const { return *messages_.front(); }
  // The end of the shown branch, which is the root while there is no message.
  Message& leaf() const { return *leaf_; }
  std::vector<Message*> branch() const;
  // Every message in the order made, the root first.
  const std::vector<std::unique_ptr<Message>>& messages() const { return messages_; }

  // As the parent's newest alternative, and shown.
  Message& add_message(Message& parent, Role role, std::string_view id);
  // Between the parent and what follows it.
  Message& insert_message(Message& parent, Role role, std::string_view id);
  void name_message(Message& message, std::string_view server_id);
  void show(Message& message);

  Part& add_part(Message& message, PartKind kind, std::string_view id, Part* subagent = nullptr);
  void rename_part(Part& part, std::string_view id);
  // Gives the part its call, under an id that no other has.
  ToolCall& add_call(Part& part);
  // Removes the parts whose `message` was set to null.
  void sweep(Message& message);

  Message* find_message(std::string_view id) const;
  // Null for 0, and for a key that is no message's.
  Message* message_at(Key key) const;
  // The latest with this id from the server.
  Part* find_part(PartKind kind, std::string_view id) const;
  Part* find_shown_call(std::string_view shown_id) const;
  Part* find_approval(std::string_view id) const;
  void index_approval(Part& part);

  // Text or arguments grew; fields changed; the part came into view or left it.
  void touch_content(Node& node);
  void touch_fields(Node& node);
  void touch_place(Part& part);
  void touch_branch() { branch_revised_ = revision_; }

  // What changes after this call has a higher revision than the one that it returns.
  Revision close_revision() { return revision_++; }
  Revision revision() const { return revision_; }
  Revision branch_revised() const { return branch_revised_; }
  // Follow `revised_before` from here for ever older changes.
  const Node* last_revised() const { return last_revised_; }

 private:
  Node* find(char space, std::string_view id) const;
  void index(char space, std::string_view id, Node& node);
  std::string claim(char space, std::string_view id, Node& node);
  void touch_parts(Node& node);
  void touch_branches(Message& message);

  std::vector<std::unique_ptr<Message>> messages_;
  std::vector<std::unique_ptr<Part>> parts_;
  std::map<std::string, Node*> index_;  // By a letter for the kind of id, and the id.
  Message* leaf_;
  Key last_key_ = 0;
  Revision revision_ = 1;
  Revision branch_revised_ = 1;
  Node* last_revised_ = nullptr;
};

}  // namespace runglass
