// What holds of the console for any run.
#include <algorithm>
#include <map>
#include <random>

#include "data_cases.hpp"
#include "inspect/raw_stream.hpp"
#include "inspect/watched_run.hpp"

namespace runglass {
namespace {

using Events = std::vector<Json>;

std::string written(const Events& events) {
  std::string text;
  for (const Json& event : events) text += event.dump() + '\n';
  return text;
}

Json projections_of_file(std::string_view bytes) {
  WatchedRun run(file_options());
  run.load(bytes);
  return run.projections();
}

// Every second seed gives a run that a crash cut off.
Events whole_or_cut_short(unsigned seed, std::size_t size, std::size_t size_min) {
  Events events = coding_run(seed, size);
  if (seed % 2 == 0) events.resize(size_min + std::mt19937(seed)() % (events.size() - size_min));
  return events;
}

Events shuffled_with_repeats(const Events& events, unsigned seed) {
  std::mt19937 random(seed);
  std::multimap<std::uint32_t, const Json*> places;
  for (const Json& event : events) {
    for (auto copies = random() % 3 == 0 ? 2 + random() % 2 : 1; copies > 0; --copies) places.emplace(random(), &event);
  }
  Events shuffled;
  for (const auto& [place, event] : places) shuffled.push_back(*event);
  return shuffled;
}

TEST(ConsoleProperties, AnyShuffleOfALogWithRepeatsShowsTheSame) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Events events = whole_or_cut_short(seed, 80, 5);
    ASSERT_EQ(projections_of_file(written(shuffled_with_repeats(events, seed))).dump(),
              projections_of_file(written(events)).dump())
        << "Seed " << seed;
  }
}

TEST(ConsoleProperties, SoDoesAShuffleOfSeveralRunsWithOnePastTheLimitForALiveStream) {
  const Events runs[] = {coding_run(1, 60), coding_run(2, 60), coding_run(3, 5000)};
  Events all;
  for (const Events& run : runs) all.insert(all.end(), run.begin(), run.end());
  const std::string log = written(shuffled_with_repeats(all, 1));
  const Json split = split_runs(log);
  ASSERT_TRUE(fits(split, parse_json(R"([{"id":"run-1"},{"id":"run-2"},{"id":"run-3"}])")));
  for (std::size_t index = 0; index < split.size(); ++index) {
    const Json& ranges = split.at(index)["ranges"];
    std::string bytes;
    for (std::size_t at = 0; at < ranges.size(); at += 2)
      bytes.append(log, ranges.at(at).count(), ranges.at(at + 1).count() - ranges.at(at).count());
    EXPECT_TRUE(projections_of_file(bytes) == projections_of_file(written(runs[index]))) << index;
  }
}

TEST(ConsoleProperties, ALiveRunThatCameShuffledShowsWhatItsFileDoes) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Events events = coding_run(seed, 120);
    WatchedRun run;
    for (const Json& event : shuffled_with_repeats(events, seed)) {
      run.feed(event.dump() + '\n');
      run.wait(7);
    }
    run.dispatch(Json::typed("end"));
    EXPECT_EQ(run.projections().dump(), projections_of_file(written(events)).dump()) << "Seed " << seed;
  }
}

TEST(ConsoleProperties, TheTimelineHasEveryTransitionOfTheReducer) {
  WatchedRun run;
  run.feed(written(coding_run(5, 200)));
  // The statuses of each call by its id, and those of the run by an empty one.
  std::map<std::string, std::string> made;
  for (const Json& change : parse_json(run.session.transitions()))
    made[std::string(change.string("toolCallId"))] += change["to"].text() + " ";
  std::map<std::string, std::string> shown;
  for (const Json& row : run.rows("run", true)) shown[""] += row["status"].text() + " ";
  const Json calls = run.rows("call", true);
  for (const Json& call : calls) {
    for (const Json& change : call["changes"]) shown[call["toolCallId"].text()] += change["status"].text() + " ";
  }
  EXPECT_EQ(shown, made);
  EXPECT_EQ(calls.size(), made.size() - 1);
  EXPECT_GT(calls.size(), 10U);
}

// Gives each millisecond to one kind of work, from the events alone. A kind that is painted later takes precedence.
Json plain_latency(const Events& events) {
  const auto time = [&](const Json& event) {
    return static_cast<std::ptrdiff_t>(parse_instant(event.string("timestamp")) -
                                       parse_instant(events[0].string("timestamp")));
  };
  const char* const kinds[] = {"unobserved", "queue", "model", "tools", "validation", "person"};
  enum Owner : std::uint8_t { unobserved, queue, model, tools, validation, person };
  std::vector<Owner> owners(time(events.back()), unobserved);
  const auto paint = [&](Owner owner, const char* key, const char* value, auto closes) {
    for (auto start = events.begin(); start != events.end(); ++start) {
      if (!start->is(key, value)) continue;
      const auto end = std::find_if(start + 1, events.end(), [&](const Json& later) { return closes(later, *start); });
      if (end != events.end()) std::fill(owners.begin() + time(*start), owners.begin() + time(*end), owner);
    }
  };
  paint(queue, "type", "run_queued", [](const Json&, const Json&) { return true; });
  paint(model, "type", "token", [](const Json& next, const Json& token) {
    return next.is("type", "token") && next["sequence"].count() == token["sequence"].count() + 1;
  });
  paint(tools, "type", "tool_started",
        [](const Json& end, const Json& start) { return end["correlationId"] == start["correlationId"]; });
  paint(validation, "phase", "validation", [](const Json& end, const Json&) {
    return end.is("type", "phase_started") || end.is("type", "run_completed");
  });
  paint(person, "type", "approval_required",
        [](const Json& end, const Json&) { return end.is("type", "approval_resolved"); });

  double counts[std::size(kinds)] = {};
  for (const Owner owner : owners) ++counts[owner];
  Json totals;
  for (std::size_t kind = 0; kind < std::size(kinds); ++kind) totals.set_number(kinds[kind], counts[kind]);
  return Json()
      .set("clock", "server")
      .set("totals", totals)
      .set_number("elapsedMs", static_cast<double>(owners.size()));
}

TEST(ConsoleProperties, LatencyAgreesWithACountOfEachMillisecond) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Events events = whole_or_cut_short(seed, 90, 2);
    const Json latency = projections_of_file(written(events))["latency"];
    ASSERT_TRUE(fits(latency, plain_latency(events))) << "Seed " << seed;
    double sum = 0;
    for (const Json& total : latency["totals"]) sum += total.number();
    ASSERT_EQ(sum, latency["elapsedMs"].number()) << "Seed " << seed;
  }
}

TEST(ConsoleProperties, AStreamShowsTheSameHoweverItWasSavedAndAsFarAsItGot) {
  const Events events = coding_run(3, 30);
  const std::string text = written(events);
  std::string windows;
  std::string sse;
  for (const Json& event : events) {
    windows += event.dump() + "\r\n";
    sse += "data: " + event.dump() + "\n\n";
  }
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, windows, text.substr(0, text.size() - 1), sse}) {
    EXPECT_EQ(protocol_at_start(saved), "native");
    EXPECT_EQ(projections_of_file(saved).dump(), projections_of_file(text).dump()) << saved.substr(0, 20);
  }
  const Json crashed = projections_of_file(text.substr(0, text.size() - 20));
  EXPECT_EQ(crashed["recovery"]["lastSequence"].count(), events.size() - 1);
  EXPECT_EQ(crashed["status"]["failure"]["code"].text(), "connection_lost");
}

}  // namespace
}  // namespace runglass
