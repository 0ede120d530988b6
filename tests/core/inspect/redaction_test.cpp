// The secret in these tests is made up. redaction.json has its shapes, with SECRET in its place, so that no scanner
// takes a file for a leak.
#include "base/utf8.hpp"
#include "data_cases.hpp"
#include "inspect/recording.hpp"
#include "inspect/redactor.hpp"
#include "inspect/replayed_log.hpp"

namespace runglass {
namespace {

constexpr const char* cases_file = "tests/core/inspect/redaction.json";
constexpr std::string_view secret = "Zq7Xw9Kj2Vb8Nm4Lp6Rt3Yh5";
constexpr std::string_view stars = "************************";
constexpr const char* protocols_with_streamed_input[] = {"ai-sdk", "ag-ui"};

std::string with_secret(std::string text) {
  for (std::size_t at = 0; (at = text.find("SECRET")) != std::string::npos;) text.replace(at, 6, secret);
  return text;
}

std::vector<std::string> deltas_of(std::string_view text, std::size_t size) {
  std::vector<std::string> deltas;
  while (!text.empty()) {
    std::size_t end = std::min(size, text.size());
    while (end < text.size() && utf8::is_continuation(text[end])) ++end;
    deltas.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return deltas;
}

// An answer with a text and a call that returns its input. The AI SDK's deltas alternate between the two, and AG-UI
// names the message only in its first delta, as both make the deltas harder to join.
std::string answer(std::string_view protocol, std::string_view text, const Json& input, std::size_t delta_size) {
  const std::vector<std::string> words = deltas_of(text, delta_size);
  const std::vector<std::string> arguments = deltas_of(input.dump(), delta_size);
  Json events = Json::array();
  const auto add = [&](const char* event) -> Json& { return events.push(parse_json(event)).edit(events.size() - 1); };
  if (protocol == std::string_view("ai-sdk")) {
    add(R"({"type":"start"})");
    add(R"({"type":"text-start","id":"t"})");
    add(R"({"type":"tool-input-start","toolCallId":"c","toolName":"reset_password"})");
    for (std::size_t at = 0; at < std::max(words.size(), arguments.size()); ++at) {
      if (at < words.size()) add(R"({"type":"text-delta","id":"t"})").set("delta", words[at]);
      if (at < arguments.size())
        add(R"({"type":"tool-input-delta","toolCallId":"c"})").set("inputTextDelta", arguments[at]);
    }
    add(R"({"type":"text-end","id":"t"})");
    add(R"({"type":"tool-input-available","toolCallId":"c","toolName":"reset_password"})").set("input", input);
    add(R"({"type":"tool-output-available","toolCallId":"c"})").set("output", input);
    add(R"({"type":"finish"})");
  } else {
    add(R"({"type":"RUN_STARTED","threadId":"a","runId":"r"})");
    for (const std::string& word : words)
      add(R"({"type":"TEXT_MESSAGE_CHUNK"})")
          .set_if_any("messageId", &word == words.data() ? "m" : "")
          .set("delta", word);
    add(R"({"type":"TOOL_CALL_START","toolCallId":"c","toolCallName":"reset_password"})");
    for (const std::string& piece : arguments) add(R"({"type":"TOOL_CALL_ARGS","toolCallId":"c"})").set("delta", piece);
    add(R"({"type":"TOOL_CALL_END","toolCallId":"c"})");
    add(R"({"type":"TOOL_CALL_RESULT","messageId":"o","toolCallId":"c"})").set("content", input.dump());
    add(R"({"type":"RUN_FINISHED","threadId":"a","runId":"r"})");
  }
  std::string body;
  for (const Json& event : events) body += "data: " + event.dump() + "\n\n";
  return body;
}

struct Session {
  Json options;
  Json send = parse_json(R"({"type":"send","text":"Go"})");
  std::vector<std::string> bodies;  // The first answers the request, and each further one a try to resume.
  double status = 200;
  std::size_t chunk_size = 4096;
};

Log log_of(const Session& session) {
  Log log{session.options.dump(), {}};
  Engine engine(log.options);
  Instant now = 1;
  EffectId request = 0;
  const auto dispatch = [&](const Json& action) {
    log.entries.push_back({now, false, 0, action.dump()});
    for (const Json& effect : parse_json(engine.dispatch(action.dump(), now))) {
      if (effect.is("type", "fetch") || effect.is("type", "resume")) request = effect["id"].count();
    }
  };
  dispatch(session.send);
  for (const std::string& body : session.bodies) {
    const EffectId id = std::exchange(request, 0);
    EXPECT_NE(id, 0U) << "Nothing asked for this body.";
    dispatch(Json::typed("response").set_number("id", id).set_number("status", session.status));
    for (std::size_t at = 0; at < body.size(); at += session.chunk_size) {
      log.entries.push_back({now, true, id, body.substr(at, session.chunk_size)});
      engine.feed(id, log.entries.back().bytes, now);
    }
    dispatch(Json::typed("end").set_number("id", id));
    now += 5000;
    dispatch(Json::typed("tick"));
  }
  return log;
}

Log redacted(Log log, const std::vector<std::string>& paths) {
  Redactor redactor;
  for (const std::string& path : paths) redactor.add_path(path);
  redactor.add_document(log.options);
  for (const Log::Entry& entry : log.entries)
    entry.is_chunk ? redactor.add_chunk(entry.request, entry.bytes) : redactor.add_document(entry.bytes);
  const std::string masked = redactor.redacted();
  std::size_t end = 0;
  const auto overwrite = [&](std::string& bytes) {
    bytes = masked.substr(std::exchange(end, end + bytes.size()), bytes.size());
  };
  overwrite(log.options);
  for (Log::Entry& entry : log.entries) overwrite(entry.bytes);
  EXPECT_EQ(end, masked.size());
  return log;
}

// Not three letters of the secret may be left, in the log's bytes or in any text that its deltas add up to.
void expect_no_secret(const Log& log) {
  std::string bytes = log.options;
  for (const Log::Entry& entry : log.entries) bytes += entry.bytes;
  std::string deltas;
  for (const std::string_view key : {R"("delta":")", R"("inputTextDelta":")"}) {
    for (std::size_t at = 0; (at = bytes.find(key, at)) != std::string::npos;) {
      at += key.size();
      deltas += bytes.substr(at, end_of_string(bytes, at) - at);
    }
  }
  for (const std::string& piece : deltas_of(secret, 3)) EXPECT_FALSE(holds_text(bytes + deltas, piece));
}

// Redacts the log, checks that it holds no secret and still makes the same transitions, and gives what it shows.
Json shown_after_redaction(const Log& log, const std::vector<std::string>& paths = {}) {
  const Log safe = redacted(log, paths);
  expect_no_secret(safe);
  Engine original(log.options);
  Replay replay(safe.options, UINT32_MAX);
  log.tell(original);
  safe.tell(replay);
  EXPECT_EQ(replay.transitions(), original.transitions());
  return shown_by(replay.pull());
}

// The first part is the user's.
const Json& text_in(const Json& shown) { return shown["parts"].at(1); }
const Json& call_in(const Json& shown) { return shown["parts"].at(2); }

class SecretShape : public DataTest {};

TEST_P(SecretShape, GoesWhereverChunksAndDeltasCutIt) {
  const std::string shape = with_secret(data()["text"].text());
  const Json input = Json().set("note", "naïve " + shape + " end").set("apiKey", secret).set_number("maxTokens", 12);
  const Json hidden = Json().set("apiKey", stars).set_number("maxTokens", 12);
  for (const char* protocol : protocols_with_streamed_input) {
    for (const auto& [delta_size, chunk_size] : {std::pair{1U, 4096U}, {3, 7}, {7, 61}, {999, 5}}) {
      SCOPED_TRACE(testing::Message() << protocol << ", deltas of " << delta_size);
      const Json shown = shown_after_redaction(log_of({
          .options = Json().set("protocol", protocol),
          .send = Json::typed("send").set("text", "Use " + shape),
          .bodies = {answer(protocol, "Voilà " + shape + " and so on", input, delta_size)},
          .chunk_size = chunk_size,
      }));
      EXPECT_EQ(shown["diagnostics"].dump(), "[]");
      const std::string_view text = text_in(shown).string("text");
      EXPECT_TRUE(text.starts_with("Voilà ") && text.ends_with(" and so on")) << text;
      EXPECT_TRUE(holds_text(text, stars));
      EXPECT_TRUE(fits(call_in(shown), Json().set("input", hidden).set("output", hidden)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, SecretShape, testing::ValuesIn(cases_in(cases_file, "shapes")), id_of_case);

class RedactedCall : public DataTest {};

TEST_P(RedactedCall, LosesWhatThePathsNameAndNoMore) {
  std::vector<std::string> paths;
  for (const Json& path : data()["paths"]) paths.push_back(path.text());
  const Json input = parse_json(with_secret(data()["input"].dump()));
  for (const char* protocol : protocols_with_streamed_input) {
    const Json options = parse_json(R"({"tools":{"reset_password":{"risk":"reversible"}}})").set("protocol", protocol);
    for (const std::size_t delta_size : {2, 3}) {
      const std::string body = answer(protocol, data().string("text"), input, delta_size);
      const Json shown = shown_after_redaction(log_of({.options = options, .bodies = {body}}), paths);
      EXPECT_EQ(text_in(shown).string("text"), data().string("text"));
      EXPECT_EQ(call_in(shown).string("risk"), "reversible");
      for (const char* side : {"input", "output"})
        EXPECT_EQ(call_in(shown)[side].dump(), data()["left"].dump()) << protocol;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, RedactedCall, testing::ValuesIn(cases_in(cases_file, "calls")), id_of_case);

// Each case has the `bodies` of a stream, as lines, that split "Key: sk-" and the secret over several deltas.
class SplitSecret : public DataTest {};

TEST_P(SplitSecret, Goes) {
  Session session{.options =
                      Json().set("protocol", data()["protocol"]).set_bool("resume", data()["bodies"].size() > 1)};
  for (const Json& lines : data()["bodies"]) {
    std::string& body = session.bodies.emplace_back();
    for (const Json& line : lines) body += line.text() + "\n\n";
  }
  EXPECT_EQ(guess_protocol(read_recording(session.bodies[0])), data().string("protocol"));
  // As a pasted stream, which no request asked for, unless the case resumes.
  const Log pasted{session.options.dump(), {{0, true, 0, session.bodies[0]}, {0, false, 0, R"({"type":"end"})"}}};
  const Json shown = shown_after_redaction(session.bodies.size() > 1 ? log_of(session) : pasted);
  EXPECT_EQ(shown["parts"].back()["text"].text(), std::string("Key: sk-").append(stars));
}

INSTANTIATE_TEST_SUITE_P(All, SplitSecret, testing::ValuesIn(cases_in(cases_file, "split")), id_of_case);

class SecretInAResponse : public DataTest {};

TEST_P(SecretInAResponse, GoesAsDoThoseInHistoryStateAndTheRequest) {
  const Json shown = shown_after_redaction(log_of({
      .options = parse_json(with_secret(R"({"protocol":"ai-sdk",
          "state":{"headers":[{"name":"X-Api-Key","value":"SECRET"}]},
          "messages":[{"id":"u","role":"user","parts":[{"type":"text","text":"sk-proj-SECRET"}]}]})")),
      .send = parse_json(with_secret(R"({"type":"send","text":"Go","body":{"credentials":{"user":"SECRET"}}})")),
      .bodies = {with_secret(data()["body"].text())},
      .status = data()["status"].number(),
  }));
  EXPECT_EQ(shown["state"]["headers"].at(0).string("value"), stars);
}

INSTANTIATE_TEST_SUITE_P(All, SecretInAResponse, testing::ValuesIn(cases_in(cases_file, "responses")), id_of_case);

}  // namespace
}  // namespace runglass
