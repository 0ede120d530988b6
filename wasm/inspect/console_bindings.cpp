#include <emscripten/bind.h>

#include <cstdint>
#include <string>
#include <utility>

#include "base/json_parse.hpp"
#include "bytes.hpp"
#include "inspect/evidence.hpp"
#include "inspect/raw_stream.hpp"
#include "inspect/watch.hpp"

// A `std::string` argument takes a Uint8Array too.
namespace {

using runglass::Json;
using runglass::StringCutter;
using runglass::Watch;

Watch* make_watch(const std::string& options, const std::string& settings) {
  return new Watch(options, runglass::parse_json(settings));
}
void feed(Watch& watch, std::uint32_t request, const std::string& bytes, double now) {
  watch.feed(request, bytes, now);
}
void dispatch(Watch& watch, const std::string& action, double now) { watch.dispatch(action, now); }
void mark_seen(Watch& watch, const std::string& id) { watch.mark_seen(id); }
std::uint32_t revision(const Watch& watch) { return watch.journal().revision(); }

std::string status(const Watch& watch) { return project_status(watch.journal(), watch.privacy()).dump(); }
std::string recovery(const Watch& watch) { return project_recovery(watch.journal()).dump(); }
std::string latency(const Watch& watch) { return project_latency(watch.journal(), watch.privacy()).dump(); }
std::string inbox(const Watch& watch, double now) { return watch.inbox(now).dump(); }
std::string evidence(const Watch& watch, const std::string& text) {
  return runglass::read_evidence(text, watch.privacy()).dump();
}

std::string timeline(const Watch& watch, std::uint32_t from, std::uint32_t count, bool all) {
  const runglass::Journal& journal = watch.journal();
  const std::size_t total = all ? journal.rows().size() : journal.key_rows().size();
  Json rows = Json::array();
  for (std::size_t index = from; index < total && index - from < count; ++index)
    rows.push(project_row(journal, watch.privacy(), all ? index + 1 : journal.key_rows()[index]));
  return Json().set_number("total", total).set("rows", std::move(rows)).dump();
}

std::string details(const Watch& watch, std::uint32_t id) {
  if (id == 0 || id > watch.journal().rows().size()) return "null";
  return project_details(watch.journal(), watch.privacy(), id).dump();
}

emscripten::val pass(StringCutter& cutter, const std::string& chunk) { return copy_of(cutter.pass(chunk)); }

std::string protocol_at_start(const std::string& bytes) { return std::string(runglass::protocol_at_start(bytes)); }
std::string split_runs(const std::string& bytes) { return runglass::split_runs(bytes).dump(); }

}  // namespace

EMSCRIPTEN_BINDINGS(console) {
  emscripten::function("protocolAtStart", &protocol_at_start);
  emscripten::function("splitRuns", &split_runs);
  emscripten::class_<StringCutter>("StringCutter").constructor<std::size_t>().function("pass", &pass);
  emscripten::class_<Watch>("Watch")
      .constructor(&make_watch, emscripten::allow_raw_pointers())
      .function("fault", &Watch::fault)
      .function("feed", &feed)
      .function("dispatch", &dispatch)
      .function("revision", &revision)
      .function("status", &status)
      .function("recovery", &recovery)
      .function("latency", &latency)
      .function("inbox", &inbox)
      .function("markSeen", &mark_seen)
      .function("timeline", &timeline)
      .function("details", &details)
      .function("evidence", &evidence)
      .function("takeNotice", &Watch::take_notice)
      .function("takeTail", &Watch::take_tail);
}
