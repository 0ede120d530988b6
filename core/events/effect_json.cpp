#include "events/effect_json.hpp"

namespace runglass {
namespace {

void describe(const effect::Fetch& fetch, Json& json) {
  json.set_if_any("path", fetch.path)
      .set("extra", fetch.extra)
      .set("merge", fetch.merge)
      .set_if_true("once", fetch.once);
}

void describe(const effect::Resume& resume, Json& json) {
  json.set("threadId", resume.thread_id).set("runId", resume.run_id);
  json.set_if_any("lastEventId", resume.last_event_id).set_if_any("path", resume.path);
  json.set_if_any("turn", resume.turn);
}

void describe(const effect::Call& call, Json& json) {
  json.set("method", call.method).set("path", call.path).set("body", call.body);
}

void describe(const effect::Cancel& cancel, Json& json) {
  json.set("threadId", cancel.thread_id).set("runId", cancel.run_id);
}

void describe(const effect::Lookup& lookup, Json& json) {
  json.set("threadId", lookup.thread_id).set("runId", lookup.run_id).set("messageId", lookup.message_id);
  json.set_number("step", lookup.step).set("toolCallId", lookup.call_id).set_if_any("approvalId", lookup.approval_id);
}

void describe(const effect::PageCall& call, Json& json) {
  json.set("name", call.name).set("toolCallId", call.call_id).set("input", call.input).set("output", call.output);
  json.set_if_true("once", call.once);
}

void describe(const effect::Feedback& feedback, Json& json) { json.set("event", feedback.event); }
void describe(const effect::Data& data, Json& json) { json.set("name", data.name).set("data", data.data); }
void describe(const effect::Abort& /*abort*/, Json& /*json*/) {}
void describe(const effect::Settled& /*settled*/, Json& /*json*/) {}

void describe(const effect::Wake& wake, Json& json) {
  if (wake.after != never) json.set_number("after", wake.after);
}

}  // namespace

std::string write_effects(const std::vector<Effect>& effects, const Drain& drain) {
  if (effects.empty()) return {};
  Buffer out(drain);
  for (const Effect& effect : effects) {
    Json json;
    std::visit([&json](const auto& task) { describe(task, json); }, effect.task);
    json.set("type", effect_type_names[effect.task.index()]);
    if (effect.id != 0) json.set_number("id", effect.id);
    out += &effect == effects.data() ? "[" : ",";
    json.write(out);
    const auto* const fetch = std::get_if<effect::Fetch>(&effect.task);
    if (fetch == nullptr) continue;
    out.pop_back();
    fetch->body.write(out += ",\"body\":\n");
    out += "\n}";
  }
  return std::string(out += "]");
}

}  // namespace runglass
