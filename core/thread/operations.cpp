#include "thread/operations.hpp"

#include <algorithm>
#include <vector>

#include "thread/calls.hpp"

namespace runglass {
namespace {

bool has_id(const Json& operation, const Part& part) { return part.call && part.id == operation.string("toolCallId"); }

bool names(const Json& operation, const Part& part) {
  return has_id(operation, part) && operation["step"].count(part.step) == part.step;
}

bool has_other_input(const Json& operation, const ToolCall& call) {
  return has_whole_input(call) && operation["input"].present() && operation["input"] != call.input.value();
}

bool is_of_other_run(const ToolCall& call, const UnsettledRun& cancel) {
  return !call.run_id.empty() && !cancel.id.empty() && call.run_id != cancel.id;
}

bool may_be_about(const Json& operation, const Part& part, const UnsettledRun& cancel, const Json& operations) {
  if (!has_id(operation, part)) return false;
  const ToolCall& call = *part.call;
  if (is_of_other_run(call, cancel)) return names(operation, part) && !has_other_input(operation, call);
  if (names(operation, part)) return true;
  // A page that began from history may count steps otherwise than the backend does.
  const auto is_named = [&part](const Json& other) { return names(other, part); };
  return call.run_id == cancel.id && !has_other_input(operation, call) && std::ranges::none_of(operations, is_named);
}

Part& add_card(State& state, const UnsettledRun& cancel, const Json& operation) {
  Message& answer = *cancel.answer;
  std::uint32_t step = operation["step"].count(std::max(answer.steps, 1U) - 1);
  // Results are paired with calls by their id within a step, so one that reuses an id belongs to a later step.
  for (const Part* other : answer.parts) {
    if (has_id(operation, *other) && other->step == step) ++step;
  }
  if (step > 0) answer.steps = std::max(answer.steps, step + 1);
  Part& part = state.tree.add_part(answer, PartKind::tool, operation.string("toolCallId"));
  part.step = step;
  // The model has been sent this answer without the call, and so hears of it as news.
  part.left_out = cancel.passed;
  ToolCall& call = open_call(state, part, operation["name"].is_string() ? operation.string("name") : "unknown_tool");
  call.run_id = cancel.id;
  call.take_from_page();
  call.origin = Origin::cancel_reply;
  cut_call(state, part);
  return part;
}

}  // namespace

bool is_of_another_call(const Json& operation, const Part& part) {
  const ToolCall& call = *part.call;
  const auto differs = [&operation](const char* key, std::string_view own) {
    return operation[key].is_string() && operation.string(key) != own;
  };
  if (differs("toolCallId", part.id)) return true;
  // Only a call from history is asked about with no run or approval to go by.
  if (!call.run_id.empty() || !call.approval.id.empty()) return false;
  return differs("name", call.name) || has_other_input(operation, call);
}

Part* card_for(State& state, const UnsettledRun& cancel, const Json& operations, const Json& operation) {
  std::vector<Part*> cards;
  for (Part* part : cancel.answer->parts) {
    // A reply may come late. That a call of its run never ran says nothing of one that a later run has open.
    const bool is_later =
        names(operation, *part) && is_of_other_run(*part->call, cancel) && is_open(part->call->status);
    if (is_later && operation.is("status", "cancelled")) return nullptr;
    if (may_be_about(operation, *part, cancel, operations)) cards.push_back(part);
  }
  // Calls that share an id, and that no step tells apart, pair up in order, but only if none is left out.
  std::size_t place = 0;
  std::size_t namesakes = 0;
  for (const Json& other : operations) {
    if (&other == &operation) place = namesakes;
    const bool told_apart =
        other["step"].present() && operation["step"].present() && other["step"] != operation["step"];
    if (other["toolCallId"] == operation["toolCallId"] && !told_apart) ++namesakes;
  }
  if (namesakes < cards.size()) return nullptr;
  return place < cards.size() ? cards[place] : &add_card(state, cancel, operation);
}

}  // namespace runglass
