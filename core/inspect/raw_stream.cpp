#include "inspect/raw_stream.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/json_parse.hpp"
#include "inspect/json_walk.hpp"
#include "inspect/recording.hpp"
#include "wire/framing.hpp"

namespace runglass {
namespace {

constexpr std::size_t sample_events = 50;

// A log may be large, so this finds the id without building the whole event.
std::string_view run_id_in(std::string_view event) {
  if (event.find("\"runId\"") == std::string_view::npos) return {};
  for (JsonWalk walk(event); walk.next();) {
    const auto keys = walk.keys();
    if (walk.kind() != JsonWalk::Kind::key && keys.size() == 2 && keys.back() == "runId") return walk.spelling();
  }
  return {};
}

}  // namespace

std::string protocol_at_start(std::string_view bytes) {
  Recording sample;
  Framer framer(bytes.size());
  Frame frame;
  for (std::string_view before = bytes; sample.events.size() < sample_events && framer.next(bytes, frame);
       before = bytes) {
    // An exported log, or JSON that is spread over several lines, is no raw stream.
    const Json first = sample.events.empty() ? parse_json(frame.data) : Json::object();
    if (framer.format() == Framer::Format::ndjson && (!first.present() || first["format"].present())) return {};
    sample.events.push_back({0, std::string(before.substr(0, before.size() - bytes.size()))});
  }
  return guess_protocol(sample);
}

Json split_runs(std::string_view bytes) {
  std::map<std::string, std::vector<std::size_t>, std::less<>> runs;
  auto run = runs.end();
  std::size_t start = 0;
  Framer framer(bytes.size());
  Frame frame;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t at = bytes.size() - rest.size();
    if (!framer.next(rest, frame) && !(framer.finish(frame) && parse_json(frame.data).present())) break;
    const std::string_view id = run_id_in(frame.data);
    if (id.empty() || (run != runs.end() && run->first == id)) continue;
    if (run != runs.end()) run->second.insert(run->second.end(), {std::exchange(start, at), at});
    run = runs.try_emplace(std::string(id)).first;
  }
  if (run == runs.end()) run = runs.try_emplace({}).first;
  run->second.insert(run->second.end(), {start, bytes.size()});

  Json split = Json::array();
  for (const auto& [id, ranges] : runs) {
    Json& list = split.add(Json::Kind::object).set("id", unescaped(id)).ensure("ranges", Json::Kind::array);
    for (const std::size_t offset : ranges) list.push(Json::of_number(static_cast<double>(offset)));
  }
  return split;
}

}  // namespace runglass
