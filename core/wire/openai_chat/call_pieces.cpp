#include "wire/openai_chat/call_pieces.hpp"

#include <algorithm>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"

namespace runglass {
namespace {

constexpr std::size_t no_call = SIZE_MAX;

bool opens_object(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text[first] == '{';
}

}  // namespace

// A fragment belongs to the latest call that it fits.
std::size_t CallPieces::place_for(const Json& fragment, std::string_view name) {
  const std::string_view id = fragment.string("id");
  const bool has_index = fragment["index"].has_value();
  for (std::size_t place = calls_.size(); place-- > 0;) {
    const Call& earlier = calls_[place];
    const bool same_id = !id.empty() && earlier.given_id == id;
    const bool same_index = !has_index || earlier.index == fragment["index"];
    if (name.empty() && same_id && same_index) return place;
    if (!same_index) continue;
    const bool other_id = !id.empty() && !same_id && !earlier.given_id.empty();
    // Some servers give each fragment a new id.
    if (name.empty() && other_id && earlier.whole) return add(fragment, place);
    if (name.empty() && (!other_id || has_index)) return place;
    if (name.empty() || other_id || (!same_id && !has_index && !earlier.name.empty())) continue;
    if (earlier.name == name || earlier.name.empty() || !earlier.whole) return place;
  }
  // Others give each a new index.
  const auto known = std::ranges::find(calls_, id, &Call::given_id);
  return name.empty() && !id.empty() && known != calls_.end() && !known->whole ? known - calls_.begin()
                                                                               : add(fragment, no_call);
}

std::size_t CallPieces::add(const Json& fragment, std::size_t follows) {
  calls_.push_back({.given_id = std::string(fragment.string("id")), .index = fragment["index"], .follows = follows});
  return calls_.size() - 1;
}

// How much of the text belongs to the call's arguments: all of it, unless another object follows their end.
std::size_t CallPieces::scan(Call& call, std::string_view text) {
  for (std::size_t size = 0; size < text.size() && !call.custom; ++size) {
    if (call.whole) return opens_object(text.substr(size)) ? size : text.size();
    const char c = text[size];
    if (call.in_string) {
      call.in_string = call.escaped || c != '"';
      call.escaped = !call.escaped && c == '\\';
    } else if (c == '}' && call.depth > 0) {
      call.whole = --call.depth == 0;
    } else {
      call.in_string = c == '"';
      call.depth += c == '{' ? 1 : 0;
    }
  }
  return text.size();
}

void CallPieces::announce(Call& call, EventSink& sink) {
  std::string id = call.given_id.empty() ? "call" : call.given_id;
  if (call.given_id.empty() || std::ranges::count(calls_, id, &Call::id) > 0)
    id += concat({"_", std::to_string(&call - calls_.data())});
  call.id = id;
  sink.emit(ToolStarted{.id = id, .name = call.name, .text_input = call.custom});
  sink.emit(ToolInputDelta{id, call.arguments});
}

void CallPieces::read(const Json& fragment, EventSink& sink) {
  const bool custom = fragment["custom"].is_object();
  const Json& function = fragment[custom ? "custom" : "function"];
  const std::string_view name = function.string("name");
  const Json& given = function[custom ? "input" : "arguments"];
  const std::string arguments = given.has_value() ? given.text() : "";
  std::size_t place = place_for(fragment, name);
  Call* call = &calls_[place];
  call->custom = call->custom || custom;
  if (call->given_id.empty()) call->given_id = fragment.string("id");
  call->extra.merge(fragment.pick({"extra_content"}), false);
  const bool repeats_name = call->follows != no_call && call->id.empty() && name == calls_[call->follows].name;
  if (!name.empty() && name != call->name && !repeats_name) {
    call->name = name.starts_with(call->name) ? std::string(name) : concat({call->name, name});
    if (call->id.empty()) {
      announce(*call, sink);
    } else {
      sink.emit(ToolStarted{.id = call->id, .name = call->name, .implied = true, .renames = true});
    }
  }
  if (call->extra.size() > 0 && !call->id.empty())
    sink.emit(OpaqueAttached{PartKind::tool, call->id, std::exchange(call->extra, {})});
  for (std::string_view rest = arguments;;) {
    const std::string_view piece = rest.substr(0, scan(*call, rest));
    call->arguments += piece;
    if (!call->id.empty() && !piece.empty()) sink.emit(ToolInputDelta{call->id, piece});
    rest.remove_prefix(piece.size());
    if (rest.empty()) break;
    const std::string given_id = call->given_id;
    place = add(fragment, call->follows != no_call && call->id.empty() ? call->follows : place);
    call = &calls_[place];
    call->given_id = given_id;
  }
}

bool CallPieces::are_whole() const {
  return std::ranges::all_of(calls_,
                             [](const Call& call) { return call.whole || call.custom || call.arguments.empty(); });
}

void CallPieces::end(bool stand, EventSink& sink) {
  for (Call& call : calls_) {
    if (!call.id.empty()) continue;
    if (call.follows == no_call || calls_[call.follows].id.empty()) {
      if (!call.arguments.empty() || !call.given_id.empty()) sink.malformed("a call has no name");
      continue;
    }
    Call& first = calls_[call.follows];
    const Json input = parse_json(call.arguments);
    const auto has_it = [&](const Call& other) {
      const bool is_kin = &other == &first || other.follows == call.follows;
      return is_kin && !other.id.empty() && other.given_id == call.given_id && parse_json(other.arguments) == input;
    };
    if (call.arguments.empty() || std::ranges::any_of(calls_, has_it)) continue;
    if (first.arguments == "{}" && first.given_id == call.given_id) {
      // It only stood in for the arguments to come.
      sink.emit(ToolInputDelta{first.id, first.arguments = call.arguments, true});
    } else {
      call.name = first.name;
      announce(call, sink);
    }
  }
  for (const Call& call : calls_) {
    if (stand && !call.id.empty()) sink.emit(ToolInputEnded{call.id});
  }
  calls_.clear();
}

}  // namespace runglass
