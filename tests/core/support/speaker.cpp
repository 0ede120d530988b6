#include "support/speaker.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "data_cases.hpp"

namespace runglass::test {
namespace {

// A protocol that has no event for one of these simply does not mark it.
constexpr std::string_view optional_words[] = {"step",         "openText", "endText", "openReasoning",
                                               "endReasoning", "call",     "args",    "endCall"};

Json filled_string(std::string_view text, const Json& values) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '$') {
      result += text[at++];
      continue;
    }
    const std::size_t start = ++at;
    while (at < text.size() && ascii::is_alphanumeric(text[at])) ++at;
    const Json& value = values.member(text.substr(start, at - start));
    if (start == 1 && at == text.size()) return value;
    result += value.text();
  }
  return Json::of_string(result);
}

Json joined(std::initializer_list<Json> lists) {
  Json events = Json::array();
  for (const Json& list : lists) {
    if (!list.present()) return {};
    for (const Json& event : list) events.push(event);
  }
  return events;
}

}  // namespace

const Json& templates_of(std::string_view protocol) {
  static std::map<std::string, Json> files;
  const auto [file, is_new] = files.try_emplace(std::string(protocol));
  if (is_new) file->second = parse_json(contents_of("tests/support/protocols/" + file->first + ".json"));
  return file->second;
}

bool can_express(std::string_view protocol, std::string_view word) {
  const Json& file = templates_of(protocol);
  return word == protocol || file["events"].member(word == "ask" ? "pause" : word).present() ||
         std::ranges::any_of(file["traits"], [word](const Json& trait) { return trait.string() == word; });
}

Json filled(const Json& pattern, const Json& values) {
  if (pattern.string().find('$') != std::string_view::npos) return filled_string(pattern.string(), values);
  if (!pattern.is_array() && !pattern.is_object()) return pattern;
  Json result(pattern.kind());
  for (const Json& child : pattern) {
    Json value = filled(child, values);
    if (!value.present()) continue;
    pattern.is_array() ? result.push(std::move(value)) : result.put(child.key(), std::move(value));
  }
  return result;
}

Json Speaker::say(std::string_view word, const Json& arguments) {
  const Json& first = arguments.at(0);
  const Json& second = arguments.at(1);
  const Json& none = Json::none();
  if (word == "wholeText") {
    return joined(
        {say_simple("openText", none, none), say_simple("text", first, none), say_simple("endText", none, none)});
  }
  if (word == "wholeReasoning") {
    return joined({say_simple("openReasoning", none, none), say_simple("reasoning", first, none),
                   say_simple("endReasoning", second, none)});
  }
  const Json input = arguments.at(2).present() ? arguments.at(2) : Json::object();
  if (word == "wholeCall") return say_whole_call(first, second, input);
  if (word != "ask" && word != "propose") return say_simple(word, first, second);

  const Json ids = first.is_array() ? first : Json::array().push(first);
  Json calls = Json::array();
  for (const Json& id : word == "propose" ? ids : none) {
    const bool has_own_form = (*templates_)["events"]["proposal"].present();
    calls = joined(
        {calls, has_own_form ? write("proposal", open_item(id.string()).set("name", second).set("whole", input.dump()))
                             : say_whole_call(id, second, input)});
  }
  return joined({calls, ask(ids)});
}

Json Speaker::say_whole_call(const Json& id, const Json& name, const Json& input) {
  return joined({say_simple("call", id, name), say_simple("args", id, Json::of_string(input.dump())),
                 say_simple("endCall", id, Json::none())});
}

Json Speaker::ask(const Json& ids) {
  Json approvals = Json::array();
  Json interrupts = Json::array();
  for (const Json& id : ids) {
    for (const Json& event : write("approval", item(id.string()))) approvals.push(event);
    for (const Json& entry : write("interrupt", item(id.string()))) interrupts.push(entry);
  }
  return joined({approvals, write("pause", Json().set("interrupts", interrupts))});
}

Json Speaker::say_simple(std::string_view word, const Json& first, const Json& second) {
  if (word == "start") {
    begin_response(first);
    return write(word, Json::object().set("namedRun", second).set("run", second));
  }
  if (word == "step") {
    checkpoint();
    begin_message(new_id());
  }
  if (word == "openText") return write(word, open_item("text"));
  if (word == "openReasoning") return write(word, open_item("reasoning"));
  if (word == "text") message_.set("content", message_["content"].text() + first.text());
  if (word == "text" || word == "reasoning") return write(word, extend_item(word, first));
  if (word == "endText") return write(word, item("text"));
  if (word == "endReasoning") return write(word, item("reasoning").set("signature", first));
  if (word == "call" || word == "hostedCall") {
    return write(word, open_item(first.string()).set("name", second).set_number("callIndex", calls_opened_++));
  }
  if (word == "args") return write(word, extend_item(first.string(), second));
  if (word == "dropCall" || word == "approval") return write(word, item(first.string()));
  if (word == "review") {
    const Json& call = thread_.back()["tool_calls"].back();
    return write(word, item(call.string("id")).set("name", call["name"]).set("input", call["args"]));
  }
  if (word == "resolved") return write(word, item(first.string()).set("decision", second));
  if (word == "endCall") {
    Json& call = item(first.string());
    call.set("input", parse_json(call.string("whole"), json_depth_ceiling));
    message_.ensure("tool_calls", Json::Kind::array).push(call.pick({"id", "name"}).set("args", call["input"]));
    checkpoint();
    return write(word, call);
  }
  if (word == "result" || word == "progress" || word == "hostedResult") {
    const std::string id = new_id();
    checkpoint();
    thread_.put(id, Json::typed("tool").set("id", id).set("tool_call_id", first).set("content", second.text()));
    Json values = word == "hostedResult" ? open_item(id) : Json();
    return write(word, values.set("id", first).set("output", second).set("outputText", second.text()).set("newId", id));
  }
  if (word == "finish") {
    checkpoint();
    if (calls_opened_ > 0 && (*templates_)["events"]["finishWithCalls"].present()) return write("finishWithCalls");
  }
  if (word == "userText") return write(word, Json().set("delta", first).set("newId", new_id()));
  return write(word, Json::object().set("error", first));
}

Json Speaker::write(std::string_view word, Json values) {
  const Json& pattern = (*templates_)["events"].member(word);
  if (!pattern.present()) return std::ranges::count(optional_words, word) > 0 ? Json::array() : Json();
  if (!values["run"].present()) values.set("run", "run-" + response_);
  values.set("response", response_).set("message", message_["id"]);
  // These are costly to copy, and no delta repeats them.
  if (!values["delta"].present()) values.set("thread", thread()).set("items", written_items_);
  Json events = filled(pattern, values);
  for (const Json& event : events) {
    if (!event["item"].present()) continue;
    const std::size_t index = event["output_index"].count();
    if (index < written_items_.size()) written_items_.remove(index);
    written_items_.insert(std::min(index, written_items_.size()), {}, event["item"]);
  }
  return events;
}

void Speaker::begin_response(const Json& id) {
  ++responses_;
  response_ = id.present() ? id.text() : "m" + std::to_string(responses_);
  ids_made_ = items_opened_ = calls_opened_ = 0;
  items_.clear();
  written_items_ = Json::array();
  begin_message(response_);
}

void Speaker::begin_message(std::string_view id) {
  message_ = Json::typed("ai").set("id", id).set("content", "").set("tool_calls", Json::array());
}

Json& Speaker::open_item(std::string_view key) {
  items_.erase(std::string(key));
  Json& values = item(key).set("item", response_ + "-item" + std::to_string(items_opened_));
  return values.set_number("index", items_opened_++);
}

Json& Speaker::item(std::string_view key) {
  return items_[std::string(key)].set("id", key).set("approvalId", "a-" + std::string(key));
}

Json Speaker::extend_item(std::string_view key, const Json& delta) {
  Json values = item(key).set("whole", std::string(item(key).string("whole")) + delta.text());
  return values.set("delta", delta);
}

void Speaker::checkpoint() {
  if (message_.string("content").empty() && message_["tool_calls"].size() == 0) return;
  thread_.put(message_.string("id"), message_);
}

void Speaker::hear(const Json& request_body) {
  for (const Json& message : request_body["input"]["messages"]) {
    if (message.is("type", "remove")) {
      thread_.erase(message.string("id"));
    } else {
      thread_.put(message.string("id"), message);
    }
  }
}

Json Speaker::thread() const {
  Json messages = Json::array();
  for (const Json& message : thread_) messages.push(message);
  return messages;
}

std::string Speaker::frame(const Json& event, std::string_view id) const {
  std::string frame;
  if (!id.empty()) frame.append("id: ").append(id).append("\n");
  const std::string_view name = event.member(templates_->string("nameField")).string();
  if (!name.empty()) frame.append("event: ").append(name).append("\n");
  const Json& data = (*templates_)["dataField"].present() ? event.member(templates_->string("dataField")) : event;
  return frame + "data: " + data.text() + "\n\n";
}

}  // namespace runglass::test
