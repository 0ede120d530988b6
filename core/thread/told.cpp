#include "thread/told.hpp"

#include <algorithm>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "thread/calls.hpp"

namespace runglass {
namespace {

using Kind = Outcome::Kind;

constexpr const char* kind_names[] = {"result", "failure", "declined", "neverRan", "unknown"};
constexpr std::size_t output_size_max = 20000;

bool is_content(const Part* part) {
  if (part->left_out) return false;
  return part->kind == PartKind::text ? !part->text.empty() || has_note(*part) : part->call && is_sent(*part->call);
}

Part* last_content(const Message& message) {
  const auto last = std::find_if(message.parts.rbegin(), message.parts.rend(), is_content);
  return last == message.parts.rend() ? nullptr : *last;
}

void leave_out(State& state, Part& part) {
  part.left_out = true;
  state.tree.touch_content(part);
}

// Keeps the words that stand for a result. Says whether the truth differs from what requests say of the call.
bool record_call(State& state, Part& part) {
  ToolCall& call = *part.call;
  const Outcome outcome = outcome_of(call);
  if (call.card_only() || outcome.kind == Kind::pending) return false;
  if (part.left_out) return may_have_run(call);
  const Outcome told = told_outcome(call);
  const bool differs = call.told["words"].present() && told.value != outcome.value;
  // A denial that proved false cannot stay: a server with a ledger refuses it. And a thread on a server has its
  // results.
  const bool is_denial = told.kind == Kind::declined || told.kind == Kind::never_ran;
  const bool server_knows = state.config.server_keeps_thread && part.opaque["result"].present();
  if (differs && !is_denial && !server_knows) return true;
  if (differs) {
    call.told.erase("words");
    state.tree.touch_content(part);
    if (is_denial) leave_out_signed(state, &part);
  }
  if (!is_sent(call)) {
    leave_out(state, part);
  } else if (!call.told["words"].present() && (!outcome.is_tools_own() || outcome.users_word)) {
    keep_told(call, outcome);
    state.tree.touch_content(part);
  }
  return call.undo != Undo::none;
}

// The line that gives the call's outcome, unless that is the latest about it in `earlier`.
std::string news_of(const Part& part, std::string_view earlier) {
  const ToolCall& call = *part.call;
  const Outcome outcome = outcome_of(call);
  Json line;
  std::string head = line.set("toolCallId", call.shown_id).dump();
  head.back() = ',';
  line.set("name", call.name);
  if (has_whole_input(call) && (part.left_out || !tells_input(call))) line.set("input", call.input.value());
  if (!is_open(call.status)) line.set("status", name_of(call.status));
  if (call.undo != Undo::none) {
    line.set("undo", undo_names[static_cast<std::size_t>(call.undo)]).set("outcome", undo_words(call.undo));
  }
  if (call.undo == Undo::none || part.left_out || call.told["words"].present()) {
    const bool own = outcome.is_tools_own() && !outcome.users_word;
    const char* key = !own ? "outcome" : outcome.kind == Kind::result ? "output" : "error";
    const std::string whole = outcome.value.text();
    line.set(key, outcome.value).set_if_true("resolvedByUser", outcome.users_word);
    if (whole.size() > output_size_max) line.set(key, concat({utf8::prefix(whole, output_size_max), " [cut]"}));
  }
  std::string text = line.dump();
  const std::size_t latest = earlier.rfind(concat({"\n", head}));
  if (latest != std::string_view::npos && earlier.substr(latest + 1).starts_with(text)) text.clear();
  return text;
}

void add_news(State& state, std::string_view news) {
  Message& answer = *state.run.answer;
  const Part* const last = last_content(answer);
  // These requests carry a decision or a result alone, so the news waits for the next message.
  const bool has_no_room = state.config.live_approvals ? state.run.due == RequestKind::continuation
                                                       : state.config.server_keeps_thread && last != nullptr;
  // Nor may words come between a provider's own call and its result.
  if (has_no_room || state.count(ToolStatus::running) > 0 || (last == nullptr && answer.parent->role != Role::user))
    return;
  Part& part = state.tree.add_part(last == nullptr ? *answer.parent : answer, PartKind::text, {});
  part.news = news;
  if (last == nullptr) {
    // Other answers to the prompt were written without it.
    part.news_for = answer.key;
  } else {
    part.step = last->step;
    part.response = last->response;
    part.origin = last->origin;
  }
}

}  // namespace

void record_request(State& state) {
  std::vector<const Part*> changed;
  std::string earlier;
  for (Message* message : state.tree.branch()) {
    for (Part* part : message->parts) {
      if (part->call && record_call(state, *part)) changed.push_back(part);
      if (!part->news.empty() && is_for_branch(*part)) earlier.append("\n").append(part->news);
    }
  }
  // Reasoning that led to nothing does not go now, so it must not once more follows it.
  Message& answer = *state.run.answer;
  const Part* const last = last_content(answer);
  const bool retries = state.run.due == RequestKind::retry;
  for (auto part = answer.parts.rbegin(); part != answer.parts.rend() && *part != last; ++part) {
    if ((*part)->kind == PartKind::reasoning) leave_out(state, **part);
  }
  if (retries) ask_to_continue(answer);

  std::string news;
  for (const Part* part : changed) {
    if (const std::string line = news_of(*part, earlier); !line.empty()) news.append("\n").append(line);
  }
  if (!news.empty()) add_news(state, std::string_view(news).substr(1));
}

Outcome told_outcome(const ToolCall& call) {
  const Json& told = call.told;
  if (told["words"].present())
    return {named(kind_names, told.string("kind"), Kind::unknown), told["words"], told["user"].is_true()};
  return outcome_of(call);
}

void keep_told(ToolCall& call, const Outcome& outcome) {
  call.told.set("kind", kind_names[static_cast<std::size_t>(outcome.kind)]).set("words", outcome.value);
  call.told.set_bool("user", outcome.users_word).set_if_true("half", !has_whole_input(call));
}

void ask_to_continue(Message& answer) {
  if (Part* const last = last_content(answer)) last->continued = true;
}

void read_news(State& state, std::string_view news) {
  while (!news.empty()) {
    const std::string_view text = news.substr(0, news.find('\n'));
    news.remove_prefix(std::min(text.size() + 1, news.size()));
    const Json line = parse_json(text);
    Part* const part = state.tree.find_shown_call(line.string("toolCallId"));
    if (part == nullptr) continue;
    ToolCall& call = *part->call;
    const ToolStatus status = named(tool_status_names, line.string("status"), ToolStatus::cancelling);
    if (call.status == ToolStatus::cancelling && !is_open(status)) {
      settle_call(state, *part, status, line["output"], line.string("error"));
      if (line["resolvedByUser"].is_true()) call.evidence = Evidence::users_word;
    }
    call.undo = named(undo_names, line.string("undo"), Undo::none);
    if (call.undo == Undo::running) call.undo = Undo::unknown;
  }
}

bool leave_out_signed(State& state, const Part* first) {
  bool had_any = false;
  for (Message* message : state.tree.branch()) {
    for (Part* part : message->parts) {
      if (part == first) first = nullptr;
      // Chat Completions keeps its signatures in a part of their own.
      const bool is_signed =
          part->kind == PartKind::reasoning ? part->opaque.size() > 0 : part->fields["signs"].is_true();
      if (first != nullptr || !is_signed || part->left_out) continue;
      leave_out(state, *part);
      had_any = true;
    }
  }
  return had_any;
}

}  // namespace runglass
