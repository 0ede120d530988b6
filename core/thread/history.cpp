#include "thread/history.hpp"

#include <algorithm>

#include "thread/calls.hpp"
#include "thread/ending.hpp"
#include "thread/model_words.hpp"
#include "thread/placement.hpp"
#include "thread/progress.hpp"
#include "thread/text.hpp"
#include "thread/unsettled.hpp"

namespace runglass {
namespace {

std::string_view first_text(const Message& message) {
  const auto found = std::ranges::find(message.parts, PartKind::text, &Part::kind);
  return found == message.parts.end() ? std::string_view() : std::string_view((*found)->text);
}

bool has_same_id(const Part& local, const Part& incoming) {
  if (local.kind != incoming.kind) return false;
  return is_prose(local.kind) ? local.origin == incoming.origin : local.id == incoming.id;
}

// Servers often give a message another id once they have stored it.
bool has_same_text(const Part& local, const Part& incoming) {
  return local.kind == incoming.kind && is_prose(local.kind) && local.text == incoming.text;
}

void take_told_outcome(State& state, Part& local, const ToolCall& told) {
  if (is_open(told.status) || is_echo(*local.call, told.output, told.error)) return;
  settle_call(state, local, told.status, told.output, told.error);
}

// Walks the shown branch and the snapshot together, one turn at a time.
class Merger {
 public:
  Merger(State& state, const State& snapshot, bool prune)
      : state_(state), snapshot_(snapshot), prune_(prune), cursor_(&state.tree.root()) {}

  void run() {
    const std::vector<Message*> told = snapshot_.tree.branch();
    // Messages that add to the conversation, and repeat none of it, come just before the answer to them.
    if (!prune_ && std::ranges::none_of(told, [this](const Message* each) { return find_ahead(*each) != nullptr; })) {
      cursor_ = answer(state_).parent;
    }
    for (const Message* incoming : told) {
      if (incoming->role != Role::assistant) {
        merge_prompt(*incoming);
      } else if (is_shown(*incoming)) {
        merge_answer(*incoming);
      }
    }
    pass_over(nullptr);
  }

  Part& append(Message& local, const Part& incoming) {
    Part& part = add(local, incoming, local.parts.size());
    update(part, incoming);
    return part;
  }

 private:
  // Moves to `target`, or to the end, past messages that the snapshot lacks.
  void pass_over(Message* target) {
    while (cursor_->shown_child != target) {
      cursor_ = cursor_->shown_child;
      drop_text(*cursor_, cursor_->parts);
    }
    if (target != nullptr) cursor_ = target;
  }

  void drop_text(Message& message, const std::vector<Part*>& unmatched) {
    if (!prune_ || unmatched.empty()) return;
    for (Part* part : unmatched) {
      if (is_left_out(*part)) continue;
      if (part->kind == PartKind::text && !part->open && !has_note(*part)) part->message = nullptr;
    }
    state_.last_streamed = nullptr;
    state_.tree.sweep(message);
  }

  Message* find_ahead(const Message& incoming) const {
    const Message* const named = state_.tree.find_message(incoming.id);
    for (Message* local = cursor_->shown_child; local != nullptr; local = local->shown_child) {
      if (local->role != incoming.role) continue;
      if (local == named) return local;
      if (named == nullptr && incoming.role != Role::assistant) {
        // Only the next prompt can be this one under a new name.
        const bool renamed =
            first_text(*local) == first_text(incoming) && snapshot_.tree.find_message(local->id) == nullptr;
        return renamed ? local : nullptr;
      }
      if (named == nullptr) return nullptr;
    }
    return nullptr;
  }

  // A new message goes before the answer that is being written, unless that answer has been passed.
  Message& insert(const Message& incoming) {
    cursor_ = &state_.tree.insert_message(*cursor_, incoming.role, incoming.id);
    cursor_->server_id = incoming.server_id;
    return *cursor_;
  }

  void merge_prompt(const Message& incoming) {
    Message* const local = find_ahead(incoming);
    if (local == nullptr) return merge_parts(insert(incoming), incoming);
    pass_over(local);
    const auto text = std::ranges::find(local->parts, PartKind::text, &Part::kind);
    if (text == local->parts.end()) return;
    (*text)->origin = incoming.server_id;
    replace_text(state_, **text, first_text(incoming));
  }

  void merge_answer(const Message& incoming) {
    Message* local = cursor_->shown_child;
    const bool is_last = &incoming == &snapshot_.tree.leaf();
    // The answer that is being written is the snapshot's last, unless its own id says otherwise.
    const bool reserved = local == state_.run.answer && local != nullptr && !is_last && !is_shown(*local);
    if (local == nullptr || local->role != Role::assistant || reserved) local = find_ahead(incoming);
    if (local == nullptr) return merge_parts(insert(incoming), incoming);
    pass_over(local);
    state_.tree.name_message(*local, incoming.server_id);
    merge_parts(*local, incoming);
  }

  void merge_parts(Message& local, const Message& incoming) {
    std::vector<Part*> unmatched = local.parts;
    std::size_t place = 0;
    for (const Part* part : incoming.parts) {
      if (!is_shown(*part)) continue;
      auto found = std::ranges::find_if(unmatched, [&](const Part* other) { return has_same_id(*other, *part); });
      if (found == unmatched.end()) {
        found = std::ranges::find_if(unmatched, [&](const Part* other) { return has_same_text(*other, *part); });
      }
      Part* match = nullptr;
      if (found == unmatched.end()) {
        match = &add(local, *part, place);
      } else {
        match = *found;
        unmatched.erase(found);
      }
      update(*match, *part);
      place = std::max<std::size_t>(place, std::ranges::find(local.parts, match) - local.parts.begin() + 1);
    }
    drop_text(local, unmatched);
  }

  Part& add(Message& local, const Part& incoming, std::size_t place) {
    Part& part = state_.tree.add_part(local, incoming.kind, incoming.id);
    part.response = state_.responses;
    std::vector<Part*>& parts = local.parts;
    // What the snapshot never speaks of, such as reasoning, keeps its place ahead.
    while (place + 1 < parts.size() && parts[place]->kind != PartKind::text && !parts[place]->call) ++place;
    for (std::size_t index = parts.size() - 1; index > place; --index) std::swap(parts[index], parts[index - 1]);
    if (!incoming.call) return part;
    open_call(state_, part, incoming.call->name);
    complete_input(state_, part, incoming.call->input.value());
    if (!part.call->on_page()) advance(state_, part, ToolTrigger::started);
    // A call that the model has been told is of unknown outcome is no new one, even in the answer being written.
    const ToolStatus told = incoming.call->status;
    if (told == ToolStatus::cancelling || (&local != state_.run.answer && is_open(told))) {
      part.call->take_from_page();
      cut_call(state_, part);
    }
    return part;
  }

  void update(Part& local, const Part& incoming) {
    local.origin = incoming.origin;
    if (local.kind == PartKind::text) local.left_out = false;
    local.opaque.merge(incoming.opaque, false);
    if (is_prose(local.kind)) return replace_text(state_, local, incoming.text);
    if (!local.call && local.fields != incoming.fields) {
      local.fields = incoming.fields;
      state_.tree.touch_fields(local);
    }
    if (!local.call || !is_open(local.call->status)) return;
    const ToolCall& told = *incoming.call;
    if (!local.call->input_complete()) complete_input(state_, local, told.input.value());
    take_told_outcome(state_, local, told);
  }

  State& state_;
  const State& snapshot_;
  bool prune_;
  Message* cursor_;  // The last local message that has been dealt with.
};

// After Stop nothing more shows, but a result is still evidence.
void take_outcomes(State& state, const State& snapshot) {
  for (Part* part : open_calls(state)) {
    const Part* const told = snapshot.tree.find_part(PartKind::tool, part->id);
    if (told == nullptr || told->origin != part->origin || is_open(told->call->status)) continue;
    part->opaque.merge(told->opaque, false);
    take_told_outcome(state, *part, *told->call);
  }
}

// The answer here that a message of the server's thread belongs to. Null if none of the prompts before it is known.
Message* answer_holding(const State& state, const Message& told) {
  const Message* prompt = nullptr;
  for (const Message* earlier = told.parent; earlier != nullptr && prompt == nullptr; earlier = earlier->parent) {
    if (earlier->role == Role::user) prompt = state.tree.find_message(earlier->id);
  }
  if (prompt == nullptr) return nullptr;
  const auto is_told = [&told](const Part* part) {
    return std::ranges::count(told.parts, part->origin, &Part::origin) > 0;
  };
  Message* latest = nullptr;
  for (Message* local : prompt->children) {
    if (std::ranges::any_of(local->parts, is_told)) return local;
    const bool was_asked_for = local != state.run.answer || state.run.due == RequestKind::retry;
    if (local->role == Role::assistant && was_asked_for) latest = local;
  }
  return latest;
}

// The retry of a regeneration that brought nothing starts over, and so leaves its own first try behind.
bool is_left_behind(const State& state, const Message& local) {
  const Run& run = state.run;
  return &local == run.answer ? run.opened_by == RequestKind::regenerate && !is_shown(local)
                              : !leads_to(local, run.answer);
}

}  // namespace

void reveal_calls_left_behind(State& state, const State& thread) {
  Merger merger(state, thread, false);
  for (const Message* told : thread.tree.branch()) {
    Message* const local = told->role == Role::assistant ? answer_holding(state, *told) : nullptr;
    if (local == nullptr || !is_left_behind(state, *local)) continue;
    for (const Part* incoming : told->parts) {
      if (!incoming->call || state.tree.find_part(PartKind::tool, incoming->id) != nullptr) continue;
      Part& part = merger.append(*local, *incoming);
      part.call->take_from_page();
      cut_call(state, part);
      if (part.call->risk != Risk::read) state.run.unseen_calls.push(named_call(*part.call));
    }
  }
}

void begin_import(State& state) {
  state.importing = true;
  state.run.exchange = Exchange::responding;
  advance(state, RunTrigger::reopened);
  state.source = "history";
}

void end_import(State& state) {
  Run& run = state.run;
  run.exchange = Exchange::over;
  run.more_expected_until = never;
  // Only a question that is still the user's to answer keeps the last turn open.
  for (Part* part : open_calls(state)) {
    ToolCall& call = *part->call;
    // The last answer may have been stored with words that no request has had yet.
    if (part->message->children.empty()) call.told = {};
    if (call.status == ToolStatus::running && !call.on_page() && !call.on_server() &&
        is_offered(state.config.tools.member(call.name))) {
      advance(state, *part, ToolTrigger::input_asked);
    } else if (!waits_for_user(call.status)) {
      cut_call(state, *part);
    }
  }
  show_progress(state);
  if (!is_active(run.status)) {
    advance(state, RunTrigger::loaded);
    run.answer = nullptr;
    find_unsettled_in_history(state);
  }
  // History does not say which of its older questions the server still holds.
  std::erase_if(state.questions, [](const Part* part) { return !waits_for_user(part->call->status); });
  ++state.responses;
  state.importing = false;
}

void merge_snapshot(State& state, const State& snapshot, bool prune) {
  if (is_frozen(state)) return take_outcomes(state, snapshot);
  Merger(state, snapshot, prune).run();
  if (state.tree.leaf().role == Role::assistant) return;
  close_answer(state, MessageStatus::done);
  state.run.answer = nullptr;
}

}  // namespace runglass
