#include "trust/review.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "trust/json_lines.hpp"

namespace runglass::trust {
namespace {

// An edit that changes at least this share of an answer's words counts as negative feedback.
constexpr double rewrite_ratio = 0.3;
constexpr std::size_t listed_signals_max = 50;
constexpr const char* filters[] = {"negative", "task", "labelled", "all"};

bool is_negative_signal(const Json& event) {
  const Json& value = event["value"];
  if (event.is("type", "thumb")) return value.string() == "down" || value.is_false() || value.number(1) <= 0;
  return event.is("type", "regenerate") || (event.is("type", "edit") && value.number() >= rewrite_ratio);
}

// One thread's attempt at a task.
struct Attempt {
  Instant started_at = never;
  Instant completed_at = never;
  bool failed = false;
};

Json describe_task(std::string_view name, const std::map<std::string_view, Attempt>& attempts) {
  std::vector<Duration> times;
  double failed = 0;
  for (const auto& [thread, attempt] : attempts) {
    if (attempt.completed_at != never) {
      times.push_back(std::max(0.0, attempt.completed_at - attempt.started_at));
    } else if (attempt.failed) {
      ++failed;
    }
  }
  Json task;
  task.set("task", name).set_number("attempts", static_cast<double>(attempts.size()));
  task.set_number("completed", static_cast<double>(times.size())).set_number("failed", failed);
  std::ranges::sort(times);
  if (!times.empty()) task.set_number("medianMs", (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2);
  return task;
}

}  // namespace

Json Review::add_runs(std::string_view log) {
  JsonLines lines(log);
  while (const Json* run = lines.next()) {
    const Instant started_at = parse_instant(run->string("startedAt"));
    const Instant ended_at = parse_instant(run->string("endedAt"));
    if (run->string("traceId").empty() || started_at == never || ended_at == never) {
      lines.refuse(R"(A run needs "traceId", "startedAt" and "endedAt".)");
      continue;
    }
    Trace& trace = traces_[std::string(run->string("traceId"))];
    if (trace.prompt.empty()) trace.prompt = run->string("prompt");
    if (trace.task.empty()) trace.task = run->string("task");
    trace.thread = run->pick({"owner", "threadId"}).dump();
    trace.started_at = std::min(trace.started_at, started_at);
    trace.ended_at = std::max(trace.ended_at, ended_at);
    trace.last_at = std::max(trace.last_at, ended_at);
  }
  return lines.faults();
}

Json Review::add_feedback(std::string_view log) {
  JsonLines lines(log);
  while (const Json* record = lines.next()) {
    // The kit's own log has the owner beside each event.
    const Json& event = (*record)["event"].is_object() ? (*record)["event"] : *record;
    const Instant at = parse_instant(event.string("timestamp"));
    if (event.string("trace_id").empty() || event.string("type").empty() || at == never) {
      lines.refuse(R"(An event needs "trace_id", "type" and a "timestamp" in ISO 8601.)");
      continue;
    }
    Signal signal{event["type"].text(),
                  std::string(event.string("message_id")),
                  event["value"].present() ? event["value"].text() : "",
                  std::string(event.string("reason")),
                  at,
                  is_negative_signal(event),
                  event["shown"]};
    std::string identity =
        concat({format_instant(at), signal.type, "\n", signal.message_id, "\n", signal.value, "\n", signal.reason});
    Trace& trace = traces_[std::string(event.string("trace_id"))];
    trace.signals.try_emplace(std::move(identity), std::move(signal));
    trace.last_at = std::max(trace.last_at, at);
  }
  return lines.faults();
}

Json Review::add_labels(std::string_view log) {
  JsonLines lines(log);
  while (const Json* label = lines.next()) {
    if (label->string("traceId").empty() || !(label->is("verdict", "pass") || label->is("verdict", "fail"))) {
      lines.refuse(R"(A label needs "traceId", and "pass" or "fail" as its "verdict".)");
      continue;
    }
    traces_[std::string(label->string("traceId"))].label = *label;
  }
  return lines.faults();
}

bool Review::Trace::is_negative() const {
  std::map<std::string_view, bool> last_thumbs;
  for (const auto& [identity, signal] : signals) {
    if (signal.type == "thumb") {
      last_thumbs[signal.message_id] = signal.is_negative;
    } else if (signal.is_negative) {
      return true;
    }
  }
  return std::ranges::any_of(last_thumbs, [](const auto& thumb) { return thumb.second; });
}

bool Review::Trace::matches(std::string_view filter) const {
  if (filter == "negative") return is_negative();
  if (filter == "task") return !task.empty();
  if (filter == "labelled") return label.present();
  return is_recorded() || !signals.empty();
}

Json Review::describe(const Traces::value_type& entry) {
  const auto& [id, trace] = entry;
  Json row;
  row.set("traceId", id).set_bool("recorded", trace.is_recorded()).set_number("at", trace.last_at);
  row.set_if_any("prompt", trace.prompt).set_if_any("task", trace.task).set("label", trace.label);
  if (!trace.signals.empty()) row.set("shown", trace.signals.rbegin()->second.shown);
  Json& signals = row.ensure("signals", Json::Kind::array);
  for (auto at = trace.signals.rbegin(); at != trace.signals.rend() && signals.size() < listed_signals_max; ++at) {
    const Signal& signal = at->second;
    Json& described = signals.add(Json::Kind::object).set("type", signal.type).set("value", signal.value);
    described.set_if_any("reason", signal.reason).set_number("at", signal.at).set_bool("negative", signal.is_negative);
  }
  return row;
}

Json Review::list(const Json& query) const {
  const std::string_view id = query.string("traceId");
  std::vector<const Traces::value_type*> chosen;
  for (const auto& entry : traces_) {
    if (id.empty() ? entry.second.matches(query.string("filter")) : entry.first == id) chosen.push_back(&entry);
  }
  std::ranges::stable_sort(chosen, std::greater(), [](const auto* entry) { return entry->second.last_at; });
  Json rows = Json::array();
  const std::uint32_t limit = query["limit"].count(UINT32_MAX);
  for (std::size_t index = query["offset"].count(); index < chosen.size() && rows.size() < limit; ++index) {
    rows.push(describe(*chosen[index]));
  }
  return rows;
}

// An attempt is complete when the page says so, or else when the first answer that the reviewer passed had ended.
Json Review::tasks() const {
  std::map<std::string_view, std::map<std::string_view, Attempt>> attempts;
  for (const auto& [id, trace] : traces_) {
    if (trace.task.empty()) continue;
    Attempt& attempt = attempts[trace.task][trace.thread];
    attempt.started_at = std::min(attempt.started_at, trace.started_at);
    attempt.failed = attempt.failed || trace.label.is("verdict", "fail");
    Instant completed_at = never;
    for (const auto& [identity, signal] : trace.signals) {
      if (signal.type != "task") continue;
      if (signal.value == "completed") completed_at = std::min(completed_at, signal.at);
      if (signal.value == "abandoned") attempt.failed = true;
    }
    if (completed_at == never && trace.label.is("verdict", "pass")) completed_at = trace.ended_at;
    attempt.completed_at = std::min(attempt.completed_at, completed_at);
  }
  Json described = Json::array();
  for (const auto& [name, by_thread] : attempts) described.push(describe_task(name, by_thread));
  return described;
}

Json Review::summary() const {
  Json counts;
  for (const char* filter : filters) {
    const auto count = std::ranges::count_if(traces_, [&](const auto& entry) { return entry.second.matches(filter); });
    counts.set_number(filter, static_cast<double>(count));
  }
  double events = 0;
  double unmatched = 0;
  for (const auto& [id, trace] : traces_) {
    events += static_cast<double>(trace.signals.size());
    if (!trace.is_recorded()) unmatched += static_cast<double>(trace.signals.size());
  }
  Json result;
  result.set("counts", std::move(counts)).set_number("events", events).set_number("unmatched", unmatched);
  return result.set("tasks", tasks());
}

}  // namespace runglass::trust
