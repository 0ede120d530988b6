#include "thread/refused_history.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace runglass {
namespace {

// A provider's 400 has no code for this that all share, and a 400 for another cause must not cost the history.
constexpr const char* words_for_size[] = {"context_length",    "context length",     "context window",
                                          "context size",      "prompt is too long", "nput is too long",
                                          "input token count", "request_too_large"};

struct Turn {
  std::vector<Part*> parts;  // Those that requests still carry.
  std::size_t size = 0;
  bool answered = false;
};

bool is_about_size(const Json& error) {
  const std::string text = error.dump();
  return error["status"].count() == 413 ||
         std::ranges::any_of(words_for_size, [&text](const char* words) { return text.find(words) != text.npos; });
}

bool is_about_content(const Json& error) {
  const std::uint32_t status = error["status"].count();
  return status == 400 || status == 413 || status == 415 || status == 422;
}

std::size_t size_of(const Part& part) {
  const std::size_t of_call = part.call ? part.call->input.source().size() + part.call->output.dump().size() : 0;
  return part.text.size() + part.fields.string("url").size() + of_call;
}

// Instructions to the model belong to no turn.
std::vector<Turn> turns_of(const State& state) {
  std::vector<Turn> turns;
  for (const Message* message : state.tree.branch()) {
    if (message->role == Role::system) continue;
    if (message->role == Role::user || turns.empty()) turns.emplace_back();
    Turn& turn = turns.back();
    turn.answered = turn.answered || (message->role == Role::assistant && is_shown(*message));
    for (Part* part : message->parts) {
      if (is_left_out(*part)) continue;
      turn.parts.push_back(part);
      turn.size += size_of(*part);
    }
  }
  return turns;
}

// Says whether it found any.
bool leave_out(State& state, std::span<const Turn> turns, bool (*is_meant)(const Part&)) {
  bool found = false;
  for (const Turn& turn : turns) {
    for (Part* part : turn.parts) {
      if (!is_meant(*part)) continue;
      part->fields.set_bool("notSent", true);
      state.tree.touch_fields(*part);
      found = true;
    }
  }
  return found;
}

bool is_any(const Part& /*part*/) { return true; }
bool is_file(const Part& part) { return part.kind == PartKind::file; }

bool is_signed(const Part& part) {
  return part.kind == PartKind::reasoning && part.opaque.dump().find("\"signature\"") != std::string::npos;
}

// Leaves out the one turn that is most of the history, or else the earliest ones.
void halve(State& state, std::span<const Turn> turns) {
  std::size_t total = 0;
  for (const Turn& turn : turns) total += turn.size;
  auto first = std::ranges::find_if(turns, [total](const Turn& turn) { return turn.size > total / 2; });
  if (first == turns.end()) first = turns.begin();
  auto end = first;
  for (std::size_t size = 0; size < total - total / 2;) size += (end++)->size;
  leave_out(state, {first, end}, is_any);
  // A signature vouches for all that came before it.
  leave_out(state, {end, turns.end()}, is_signed);
}

}  // namespace

void leave_out_refused(State& state) {
  const Run& run = state.run;
  if (run.answer == nullptr || !run.error.present() || !leads_to(*run.answer->parent, &state.tree.leaf())) return;
  const bool too_large = is_about_size(run.error);
  if (!too_large && !is_about_content(run.error)) return;
  const std::vector<Turn> turns = turns_of(state);
  auto first = turns.end();
  while (first != turns.begin() && !first[-1].answered) --first;
  // What has had no answer goes first, so that nothing changes that the model has replied to.
  const std::span<const Turn> unanswered(first, turns.end());
  if (leave_out(state, unanswered, is_file)) return;
  if (too_large) return halve(state, turns);
  if (unanswered.size() > 1) leave_out(state, unanswered, is_any);
}

void send_again(State& state, Message& prompt) {
  if (!std::ranges::all_of(prompt.parts, [](const Part* part) { return is_left_out(*part); })) return;
  for (Part* part : prompt.parts) {
    part->fields.erase("notSent");
    state.tree.touch_fields(*part);
  }
}

}  // namespace runglass
