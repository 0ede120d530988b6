#include <emscripten/bind.h>

#include <cstdint>
#include <string>
#include <utility>

#include "bytes.hpp"
#include "inspect/explain.hpp"
#include "inspect/recording.hpp"
#include "inspect/redactor.hpp"
#include "inspect/replay.hpp"

// A `std::string` argument takes a Uint8Array too.
namespace {

using runglass::Json;
using runglass::Redactor;
using runglass::Replay;

std::string written(const Json& value) { return value.present() ? value.dump() : std::string(); }

Replay* make_replay(const std::string& options, std::uint32_t last_event) { return new Replay(options, last_event); }
void feed(Replay& replay, std::uint32_t request, const std::string& bytes, double now) {
  replay.feed(request, bytes, now);
}
void dispatch(Replay& replay, const std::string& action, double now) { replay.dispatch(action, now); }
std::uint32_t events(const Replay& replay) { return replay.state().events; }
std::string explain(const Replay& replay, const std::string& which) {
  return written(runglass::explain_call(replay.state(), which));
}
std::string request_after(Replay& replay, const std::string& action) { return written(replay.request_after(action)); }

void add_path(Redactor& redactor, const std::string& path) { redactor.add_path(path); }
void add_document(Redactor& redactor, const std::string& json) { redactor.add_document(json); }
void add_chunk(Redactor& redactor, std::uint32_t request, const std::string& bytes) {
  redactor.add_chunk(request, bytes);
}
emscripten::val redacted(const Redactor& redactor) { return copy_of(redactor.redacted()); }

std::string read_recording(const std::string& text) {
  const runglass::Recording recording = runglass::read_recording(text);
  Json read;
  if (!recording.fault.empty())
    return read.set("fault", recording.fault).set_number("line", recording.fault_line).dump();
  Json list = Json::array();
  for (const auto& [line, framed] : recording.events)
    list.add(Json::Kind::object).set_number("line", line).set("text", framed);
  return read.set("events", std::move(list)).set_if_any("protocol", runglass::guess_protocol(recording)).dump();
}

std::uint32_t line_of_json_fault(const std::string& text) { return runglass::line_of_json_fault(text); }

}  // namespace

EMSCRIPTEN_BINDINGS(log) {
  emscripten::function("readRecording", &read_recording);
  emscripten::function("lineOfJsonFault", &line_of_json_fault);
  emscripten::class_<Replay>("Replay")
      .constructor(&make_replay, emscripten::allow_raw_pointers())
      .function("fault", &Replay::fault)
      .function("feed", &feed)
      .function("dispatch", &dispatch)
      .function("events", &events)
      .function("pull", &Replay::pull)
      .function("transitions", &Replay::transitions)
      .function("explain", &explain)
      .function("requestAfter", &request_after);
  emscripten::class_<Redactor>("Redactor")
      .constructor()
      .function("addPath", &add_path)
      .function("addDocument", &add_document)
      .function("addChunk", &add_chunk)
      .function("redacted", &redacted);
}
