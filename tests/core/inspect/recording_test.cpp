// Reading saved streams and evidence. reading.json has the cases, where a text is given as its lines.
#include "inspect/recording.hpp"

#include "data_cases.hpp"
#include "inspect/evidence.hpp"
#include "inspect/raw_stream.hpp"
#include "inspect/terminal.hpp"
#include "inspect/watched_run.hpp"

namespace runglass {
namespace {

constexpr const char* cases_file = "tests/core/inspect/reading.json";

std::string joined(const Json& lines, const char* line_end = "\n") {
  std::string text;
  for (const Json& line : lines) text.append(&line == lines.begin() ? "" : line_end).append(line.string());
  return text;
}

std::string transitions_of(const Recording& recording) {
  Engine engine(Json().set("protocol", guess_protocol(recording)).dump());
  for (const Recording::Event& event : recording.events) engine.feed(0, event.framed, 0);
  View view;
  return engine.transitions() + engine.pull(view);
}

class SavedStream : public DataTest {};

TEST_P(SavedStream, ReadsTheSameWithAByteOrderMarkCrLfAndBlankLines) {
  const Recording clean = read_recording(joined(data()["text"]));
  const Recording untidy = read_recording("\xEF\xBB\xBF\r\n" + joined(data()["text"], "\r\n \r\n"));
  Json lines = Json::array();
  for (const Recording::Event& event : clean.events) lines.push(Json::of_number(event.line));
  EXPECT_EQ(lines.dump(), data()["eventsAt"].dump());
  EXPECT_EQ(guess_protocol(clean), "ai-sdk");
  EXPECT_EQ(untidy.fault, "");
  const std::string expected = transitions_of(read_recording(joined(cases_in(cases_file, "saved")[0].data["text"])));
  EXPECT_TRUE(holds_text(expected, R"({"query":"é ] }"})"));
  EXPECT_EQ(transitions_of(clean), expected);
  EXPECT_EQ(transitions_of(untidy), expected);
}

INSTANTIATE_TEST_SUITE_P(All, SavedStream, testing::ValuesIn(cases_in(cases_file, "saved")), id_of_case);

class BrokenStream : public DataTest {};

TEST_P(BrokenStream, NamesTheLine) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const Recording recording = read_recording(joined(data()["text"], line_end));
    EXPECT_EQ(recording.fault, data().string("fault"));
    EXPECT_EQ(recording.fault_line, data()["line"].count());
  }
}

INSTANTIATE_TEST_SUITE_P(All, BrokenStream, testing::ValuesIn(cases_in(cases_file, "broken")), id_of_case);

class Evidence : public DataTest {};

TEST_P(Evidence, Reads) {
  const Json read = read_evidence(joined(data()["text"], "\r\n"), Privacy(console_settings()));
  EXPECT_TRUE(read == data()["expect"]) << read.dump();
}

INSTANTIATE_TEST_SUITE_P(All, Evidence, testing::ValuesIn(cases_in(cases_file, "evidence")), id_of_case);

TEST(LongEvidence, LosesItsMiddle) {
  std::string text;
  for (int count = 0; count < 5000; ++count) text += "line\n";
  const Json lines = read_evidence(text, Privacy(console_settings()))["lines"];
  EXPECT_EQ(lines.size(), 2001U);
  EXPECT_EQ(lines.at(1000)["count"].count(), 3000U);
  EXPECT_EQ(lines.back()["after"].count(), 5000U);
}

class EachProtocol : public testing::TestWithParam<const char*> {};

TEST_P(EachProtocol, IsToldFromItsEventsAndGivesATimeline) {
  const std::string stream = contents_of(std::string("tests/core/inspect/streams/") + GetParam() + ".txt");
  ASSERT_FALSE(stream.empty()) << "Add a short answer in this protocol to tests/core/inspect/streams.";
  EXPECT_EQ(protocol_at_start(stream), GetParam());
  EXPECT_EQ(guess_protocol(read_recording(stream)), GetParam());
  WatchedRun run(file_options(GetParam()));
  run.load(stream);
  EXPECT_EQ(run.projections()["status"]["status"].text(), "done");
  EXPECT_TRUE(fits(run.rows("run"), parse_json(R"([{"status":"waiting"},{"status":"streaming"},{"status":"done"}])")));
}

INSTANTIATE_TEST_SUITE_P(All, EachProtocol, testing::ValuesIn(built_protocols()));

TEST(Guessing, KnowsANativeStreamWhoseFirstEventComesLate) {
  std::string backwards;
  for (const Json& event : coding_run(1, 300)) backwards.insert(0, event.dump() + '\n');
  EXPECT_EQ(protocol_at_start(backwards), "native");
  EXPECT_EQ(guess_protocol(read_recording(backwards)), "native");
}

TEST(Guessing, GivesNoProtocolForWhatIsNoStream) {
  EXPECT_EQ(guess_protocol(read_recording(R"({"name":"notes"})")), "");
  for (const char* text :
       {"<html>\n", "{\n  \"type\": \"done\"\n}\n", "{\"format\":\"runglass-log\"}\n", "data: {\"ty"})
    EXPECT_EQ(protocol_at_start(text), "") << text;
}

TEST(SplitRuns, AnEventWithNoRunIdBelongsToTheRunBeforeIt) {
  EXPECT_EQ(split_runs("{}\n{\"runId\":\"a\"}\n{\"x\":{\"runId\":\"c\"}}\n{\"runId\":\"b\"}").dump(),
            R"([{"id":"a","ranges":[0,37]},{"id":"b","ranges":[37,50]}])");
  EXPECT_EQ(split_runs("{}\n").dump(), R"([{"id":"","ranges":[0,3]}])");
}

TEST(JsonFault, IsOnTheFirstLineThatCannotBeJson) {
  EXPECT_EQ(line_of_json_fault("{\n  \"a\": 1,\n  \"b\": Hi,\n  \"c\": 2\n}\n"), 3U);
  EXPECT_EQ(line_of_json_fault("{\n  \"a\": 1\n\n"), 2U);
  EXPECT_EQ(line_of_json_fault("Hello\nthere"), 1U);
}

TEST(Terminal, GetsNoControlCharacterAndJsonKeepsItsValue) {
  const std::string spelled = R"(é\u001b]0;title\u0007\u009b2J\u000d\u000a\u007f\u202e\u2028\u2066)";
  const Json wild = parse_json('"' + spelled + '"');
  EXPECT_EQ(printable(wild.string()), spelled);
  EXPECT_TRUE(parse_json(printable(wild.dump())) == wild);
}

}  // namespace
}  // namespace runglass
