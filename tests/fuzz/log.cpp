// Any file that is opened as a devtools log or a recorded stream can be replayed, watched and redacted.
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/utf8.hpp"
#include "inspect/evidence.hpp"
#include "inspect/explain.hpp"
#include "inspect/raw_stream.hpp"
#include "inspect/recording.hpp"
#include "inspect/redactor.hpp"
#include "inspect/replay.hpp"
#include "inspect/terminal.hpp"
#include "inspect/watch.hpp"
#include "support.hpp"

namespace {

using namespace runglass;
using fuzz::expect_json;

struct Log {
  std::string options;
  std::vector<Json> entries;
};

// As web/dev/devtools/log.ts does, but that an entry which cannot be read is passed over.
Log read_log(std::string_view text) {
  std::string_view rest = text;
  if (const Json head = parse_json(fuzz::take_line(rest)); head["options"].present()) {
    Log log{head["options"].dump(), {}};
    while (!rest.empty()) log.entries.push_back(parse_json(fuzz::take_line(rest)));
    return log;
  }
  protocol_at_start(text);
  expect_json(split_runs(text).dump());
  line_of_json_fault(text);
  const Recording recording = read_recording(text);
  Log log{Json().set("protocol", guess_protocol(recording)).dump(), {}};
  for (const Recording::Event& event : recording.events) log.entries.push_back(Json().set("text", event.framed));
  return log;
}

template <typename Listener>
void tell(const Log& log, Listener& listener) {
  for (const Json& entry : log.entries) {
    if (entry["action"].present()) {
      listener.dispatch(entry["action"].dump(), entry["now"].number());
    } else {
      listener.feed(entry["request"].count(), entry.string("text"), entry["now"].number());
    }
  }
}

void replay(const Log& log, std::uint32_t last_event) {
  Replay replay(log.options, last_event);
  if (!replay.fault().empty()) return;
  tell(log, replay);
  expect_json(replay.pull());
  expect_json(replay.transitions());
  explain_call(replay.state(), {});
  replay.request_after(R"({"type":"send","text":"x"})");
}

void watch(const Log& log) {
  Watch watch(log.options, parse_json(R"({"paths":["input.to"],"payloadBytes":40,"tail":{"colours":true}})"));
  if (!watch.fault().empty()) return;
  tell(log, watch);
  const Journal& journal = watch.journal();
  const Privacy& privacy = watch.privacy();
  Json shown = Json::array();
  shown.push(project_status(journal, privacy)).push(project_recovery(journal));
  shown.push(project_latency(journal, privacy)).push(watch.inbox(0));
  for (RowId row = 1; row <= journal.rows().size(); ++row)
    shown.push(project_row(journal, privacy, row)).push(project_details(journal, privacy, row));
  for (const Json& entry : log.entries) {
    if (entry.string("text").starts_with("@@")) shown.push(read_evidence(entry.string("text"), privacy));
  }
  expect_json(shown.dump());
  watch.take_notice();
  printable(watch.take_tail(true));
}

// Redaction moves nothing, and leaves JSON as JSON.
void redact(const Log& log) {
  Redactor redactor;
  redactor.add_path("input.to");
  redactor.add_document(log.options);
  std::vector<std::pair<std::size_t, std::size_t>> documents{{0, log.options.size()}};
  std::size_t size = log.options.size();
  for (const Json& entry : log.entries) {
    const bool is_action = entry["action"].present();
    const std::string bytes = is_action ? entry["action"].dump() : std::string(entry.string("text"));
    if (is_action) {
      redactor.add_document(bytes);
      documents.emplace_back(size, bytes.size());
    } else {
      redactor.add_chunk(entry["request"].count(), bytes);
    }
    size += bytes.size();
  }
  const std::string redacted = redactor.redacted();
  if (redacted.size() != size) std::abort();
  for (const auto& [start, length] : documents) expect_json(redacted.substr(start, length));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Log log = read_log(utf8::repaired({reinterpret_cast<const char*>(data), size}));
  // The size picks where the replay stops, so that the input stays a file as it is saved.
  replay(log, size % 2 == 0 ? UINT32_MAX : size % 31);
  watch(log);
  redact(log);
  return 0;
}
