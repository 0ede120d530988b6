#include "inspect/watched_run.hpp"

#include <random>

#include "base/json_parse.hpp"

namespace runglass {
namespace {

std::string with_protocol(const Json& options) {
  Json all = Json().set("protocol", "native");
  all.merge(options, false);
  return all.dump();
}

}  // namespace

Json console_settings(const Json& changes) {
  Json settings = parse_json(R"({"payloadBytes":16384,"parkedAfterMs":600000,"longRunMs":30000})");
  settings.merge(changes, false);
  return settings;
}

std::string ndjson(const Json& events) {
  std::string text;
  for (const Json& event : events) text += event.dump() + '\n';
  return text;
}

Json file_options(std::string_view protocol) {
  return parse_json(R"({"limits":{"reorderEvents":2147483648}})").set("protocol", protocol);
}

WatchedRun::WatchedRun(const Json& options, const Json& settings)
    : session(with_protocol(options)), watch(with_protocol(options), console_settings(settings)) {}

void WatchedRun::feed(std::string_view bytes) {
  session.feed(0, bytes, now);
  watch.feed(0, bytes, now);
}

void WatchedRun::dispatch(const Json& action) {
  effects = parse_json(session.dispatch(action.dump(), now));
  watch.dispatch(action.dump(), now);
}

void WatchedRun::wait(Duration time) {
  now += time;
  dispatch(Json::typed("tick"));
}

void WatchedRun::load(std::string_view bytes) {
  watch.feed(0, bytes, 0);
  watch.dispatch(R"({"type":"end"})", 0);
}

Json WatchedRun::projections() const {
  const Journal& journal = watch.journal();
  Json all;
  all.set("status", project_status(journal, watch.privacy())).set("recovery", project_recovery(journal));
  all.set("latency", project_latency(journal, watch.privacy())).set("inbox", watch.inbox(now));
  return all.set("timeline", rows("")).set("fullTimeline", rows("", true));
}

Json WatchedRun::rows(std::string_view kind, bool full) const {
  const Journal& journal = watch.journal();
  Json found = Json::array();
  for (RowId index = 0; index < (full ? journal.rows().size() : journal.key_rows().size()); ++index) {
    Json row = project_details(journal, watch.privacy(), full ? index + 1 : journal.key_rows()[index]);
    if (kind.empty() || row.string("kind") == kind) found.push(std::move(row));
  }
  return found;
}

std::vector<Json> coding_run(unsigned seed, std::size_t size) {
  std::mt19937 random(seed);
  const auto roll = [&](unsigned sides) { return static_cast<unsigned>(random() % sides); };
  std::vector<Json> events;
  Instant now = start_of_test;
  const auto emit = [&](const char* type, std::string_view fields = "{}") -> Json& {
    now += roll(400);
    Json& event = events.emplace_back(parse_json(fields));
    event.set("type", type).set("runId", "run-" + std::to_string(seed)).set("timestamp", format_instant(now));
    return event.set_number("sequence", static_cast<double>(events.size()));
  };

  emit("run_queued");
  for (unsigned round = 0; events.size() < size; ++round) {
    const std::string name = std::to_string(round);
    emit("phase_started", R"({"phase":"editing"})");
    for (unsigned left = 4 + roll(16); left > 0; --left) emit("token", R"({"text":"word "})");
    std::vector<std::string> open;
    for (unsigned left = 1 + roll(4); left > 0; --left) {
      open.push_back("call-" + std::to_string(events.size()));
      const Json input = Json().set_number("file", roll(50));
      emit("tool_started", R"({"operation":"read_file"})").set("correlationId", open.back()).set("input", input);
    }
    if (roll(8) == 0) {
      emit("approval_required", R"({"scope":["repo:write"]})").set("approvalId", name);
      emit("approval_resolved").set("approvalId", name).set("decision", roll(2) == 0 ? "denied" : "approved");
    }
    while (!open.empty()) {
      std::swap(open[roll(static_cast<unsigned>(open.size()))], open.back());
      Json& finished = emit("tool_finished", R"({"output":{"lines":7}})").set("correlationId", open.back());
      finished.set("outcome", roll(6) == 0 ? "failed" : "succeeded");
      open.pop_back();
    }
    emit("artifact_created").set("artifactRef", "diff/" + name);
    emit("phase_started", R"({"phase":"validation","checks":["lint","tests"]})");
    emit("check_finished", R"({"checkRef":"lint","outcome":"passed"})");
    emit("check_finished", R"({"checkRef":"tests"})").set("outcome", roll(3) == 0 ? "failed" : "passed");
  }
  emit("run_completed", R"({"checkRefs":["lint","tests"]})");
  return events;
}

}  // namespace runglass
