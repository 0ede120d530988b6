#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "base/json_parse.hpp"
#include "trust/calibration.hpp"
#include "trust/citations.hpp"
#include "trust/claims.hpp"
#include "trust/edit_ratio.hpp"
#include "trust/review.hpp"
#include "trust/support.hpp"

namespace runglass::trust {
namespace {

const char* const two_sources = R"([{"id":"a","url":"https://example.com/a"},{"id":"D3"}])";

// A sign for each claim: + if it has a source.
std::string signs(std::string_view text, std::string_view citations = "[]") {
  const Json part = Json().set("text", text).set("citations", parse_json(citations));
  std::string found;
  for (const Claim& claim : find_claims(part, parse_json(two_sources)).claims) found += claim.supported ? '+' : '-';
  return found;
}

TEST(Claims, AreSentencesAndRows) {
  const std::pair<const char*, const char*> cases[] = {
      {"One holds [1]. Two does not. Three holds. [2] Four does not.", "+-+-"},
      {"Dr. Lee paid $3.50 in Jan. 2020, e.g. for tea [1]. It was hot.", "+-"},
      {"東京は首都です[1]。人口は多い。大阪は西です。[D3]", "+-+"},
      {"No source [3]. Nor here [D1]. One of two [D1, D3]. Zero [0].", "--+-"},
      {"# A heading\n\n**Another**\n\n```\ncode. More.\n```\n\n`only code`\n\n$$x$$", ""},
      {"Call `a. B` first [1]. Use `x[1]` here.", "+-"},
      {"Shall I go on? There are two:\n\n- First [1]\n- Second", "+-"},
      {"| A | B |\n|---|---|\n| x. Y | [1] |\n| z | 2 |", "+-"},
      {"It rained. ([site](https://example.com/a)) It was cold.", "+-"},
      {"It snowed. [The report](https://example.com/a#top) agrees. [This](https://example.org) too.", "-+-"},
      {"Defined [1]. Not.\n\n[1]: https://example.com/a", "+-"},
      {"A note[^n] is no source.\n\n[^n]: Said here.", "-"},
      {"A line\nAnother [1]\n\n[2]", "-+"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(signs(text), expected) << text;
}

TEST(Claims, KeepAWholeMarkerBeforeAStopAndShowNoHalfOne) {
  const std::pair<const char*, bool> cases[] = {
      {"It holds [D3]", true}, {"It holds [1]", true}, {"It holds [1][D", true},
      {"It holds [D3", false}, {"It holds [D", false}, {"It holds [1, D", false},
  };
  for (const auto& [text, supported] : cases) {
    const Claims found = find_claims(Json().set("text", text).set("status", "interrupted"), parse_json(two_sources));
    ASSERT_EQ(found.claims.size(), 1U) << text;
    EXPECT_EQ(found.claims[0].supported, supported) << text;
    EXPECT_LE(found.shown_size, std::string_view("It holds ").size()) << text;
  }
}

TEST(Claims, TakeRangedCitationsInUtf16Units) {
  const char* const text = "😀😀😀 one. **Two** here. Three.\n\n# Head";
  EXPECT_EQ(signs(text, R"([{"title":"t","start":12,"end":26}])"), "-+-");
  EXPECT_EQ(signs(text, R"([{"title":"t","start":0,"end":17}])"), "++-");
  EXPECT_EQ(signs(text, R"([{"title":"t","start":11,"end":11}])"), "+--");
  EXPECT_EQ(signs(text, R"([{"citedText":"t"}])"), "+++");
  EXPECT_EQ(signs(text, R"([{"url":"https://example.com/a"}])"), "---");
  EXPECT_EQ(signs(text, R"([{"title":"t","start":36,"end":40},{"title":"t","start":99,"end":120}])"), "---");
  EXPECT_EQ(signs(text, R"([{"start":0,"end":9},{"title":"t","start":9,"end":2}])"), "---");
}

TEST(Claims, StayInOrderWithinAnyText) {
  const char* const pieces[] = {
      "a",     "B",  ". ", "\n", "\n\n", "[1]", "(", ")",     "`",    "**", "|",
      "|-|\n", "- ", "。", "😀", "$",    "?",   ":", "&amp;", "[^1]", " ",  "[x](https://example.com/a)",
      "<br>",  "# "};
  std::minstd_rand random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (std::size_t left = random() % 24; left > 0; --left) text += pieces[random() % std::size(pieces)];
    Json part = Json().set("text", text).set("status", round % 2 == 0 ? "done" : "interrupted");
    Json& citation = part.ensure("citations", Json::Kind::array).add(Json::Kind::object).set("title", "t");
    citation.set_number("start", static_cast<double>(random() % 30))
        .set_number("end", static_cast<double>(random() % 40));
    const Claims found = find_claims(part, parse_json(two_sources));
    markdown::Offset end = 0;
    for (const Claim& claim : found.claims) {
      ASSERT_LE(end, claim.shown.begin) << text;
      ASSERT_LT(claim.shown.begin, claim.shown.end) << text;
      end = claim.shown.end;
    }
    ASSERT_LE(end, found.shown_size) << text;
  }
}

std::string bound(std::string_view marker, std::string_view sources) {
  std::string found;
  for (const auto& [label, source] : bind_marker(marker, parse_json(sources))) {
    found += label + "=" + (source ? std::to_string(*source) : "none") + " ";
  }
  return found;
}

TEST(Citations, BindByIdAndThenByPlace) {
  EXPECT_EQ(bound("[d3, 1; D1]", two_sources), "d3=1 1=0 D1=none ");
  EXPECT_EQ(bound("[1-3]", two_sources), "1=0 2=1 3=none ");
  EXPECT_EQ(bound("[D2-4]", two_sources), "D2=none D3=1 D4=none ");
  EXPECT_EQ(bound("[1-99999999999999999999999]", two_sources), "1=0 99999999999999999999999=none ");
  EXPECT_EQ(bound("[2, 3]", R"([{"id":"1"},{"id":"3"}])"), "2=none 3=1 ");
}

TEST(Citations, MakeTextFragments) {
  const std::string url = "https://example.com/a";
  EXPECT_EQ(passage_url(url, " Well-known, A&B. "), url + "#:~:text=Well%2Dknown%2C%20A%26B");
  EXPECT_EQ(passage_url(url + "#top", "a b c d e f g h i j k l"),
            url + "#top:~:text=a%20b%20c%20d%20e,h%20i%20j%20k%20l");
  EXPECT_EQ(passage_url(url, "Title\nTwo words cu..."), url + "#:~:text=Title,Two%20words");
  EXPECT_EQ(passage_url(url, ""), url);
  EXPECT_EQ(passage_url("mailto:a@example.com", "text"), "mailto:a@example.com");
}

TEST(Citations, FindThePassage) {
  const std::string_view note = "Held in May. Crashes FELL\nto 0.3% of sessions. Sharing is finished at last.";
  EXPECT_EQ(find_passage(note, "crashes fell to", "")->span.of(note), "Crashes FELL\nto");
  const auto closest = find_passage(note, "", "Held in May. At last, sharing is done");
  EXPECT_EQ(closest->span.of(note), "Sharing is finished at last.");
  EXPECT_FALSE(closest->quoted);
  EXPECT_FALSE(find_passage(note, "", "The budget is in euros"));
  EXPECT_EQ(find_passage(note, "", "Sharing finished")->span.of(note), "Sharing is finished at last.");
}

TEST(Citations, TheQuoteOfASourceIsNotThePassageOfEveryClaim) {
  const std::string_view note = "The help pages are not written yet. The pricing page needs a legal review.";
  const std::string_view quote = "The help pages are not written";
  const auto other = find_passage(note, quote, "Pricing waits for a legal review");
  EXPECT_EQ(other->span.of(note), "The pricing page needs a legal review.");
  EXPECT_FALSE(other->quoted);
  for (const std::string_view claim : {"The help pages are not written yet", "Documentation is missing", ""}) {
    EXPECT_EQ(find_passage(note, quote, claim)->span.of(note), quote) << claim;
    EXPECT_TRUE(find_passage(note, quote, claim)->quoted) << claim;
  }
}

TEST(Support, ComesFromTheSignalOrElseFromCoverage) {
  const auto level = [](std::string_view text, std::string_view signal) {
    Json answer = Json().set("sources", parse_json(two_sources)).set("signal", parse_json(signal));
    answer.ensure("texts", Json::Kind::array).add(Json::Kind::object).set("text", text);
    return std::string(assess(answer).string("level"));
  };
  EXPECT_EQ(level("Yes [1].", ""), "supported");
  EXPECT_EQ(level("Yes [1]. No.", ""), "partly_supported");
  EXPECT_EQ(level("No [9].", ""), "no_source");
  EXPECT_EQ(level("Which one?", ""), "");
  EXPECT_EQ(level("Yes [1].", R"({"level":"No source"})"), "no_source");
  EXPECT_EQ(level("No.", R"({"score":0.8})"), "supported");
  EXPECT_EQ(level("No.", R"({"score":0.79})"), "partly_supported");
  EXPECT_EQ(level("No.", R"({"score":87})"), "no_source");
}

std::size_t plain_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

TEST(EditRatio, AgreesWithThePlainTable) {
  std::minstd_rand random(2);
  for (int round = 0; round < 400; ++round) {
    std::string letters[2];
    std::string texts[2];
    for (const int side : {0, 1}) {
      for (std::size_t left = 1 + random() % 200; left > 0; --left) {
        letters[side] += static_cast<char>('a' + random() % (2 + round % 9));
        texts[side] += {letters[side].back(), ' '};
      }
    }
    const auto distance = static_cast<double>(plain_distance(letters[0], letters[1]));
    ASSERT_DOUBLE_EQ(*edit_ratio(texts[0], texts[1]), distance / static_cast<double>(letters[0].size()));
  }
}

TEST(EditRatio, CountsWordsInAnyScript) {
  EXPECT_EQ(edit_ratio("a  b\r\nc", " a b c "), 0);
  EXPECT_EQ(edit_ratio("今日は雨", "今日は雪"), 0.25);
  EXPECT_EQ(edit_ratio("", "new"), 1);
  EXPECT_EQ(edit_ratio("all gone", ""), 1);
}

TEST(EditRatio, RefusesAChangePastTheLimit) {
  std::string draft;
  for (std::size_t count = 0; count <= changed_words_max; ++count) draft += "a ";
  EXPECT_FALSE(edit_ratio(draft, "b"));
}

std::string cases(const std::string& level, int right, int total) {
  std::string lines;
  for (int index = 0; index < total; ++index) {
    lines += R"({"level":")" + level + R"(","correct":)" + (index < right ? "true}\n" : "false}\n");
  }
  return lines;
}

TEST(Calibration, GivesWilsonIntervalsAndAVerdict) {
  // Newcombe (1998) gives 0.2553 to 0.3662 for 81 of 263.
  const Json result = calibrate(cases("supported", 81, 263));
  EXPECT_NEAR(result["levels"].at(0)["low"].number(), 0.2553, 1e-4);
  EXPECT_NEAR(result["levels"].at(0)["high"].number(), 0.3662, 1e-4);
  const auto verdict = [](const std::string& set) { return calibrate(set)["verdict"].text(); };
  EXPECT_EQ(result.string("verdict"), "one_level");
  EXPECT_EQ(verdict(cases("supported", 141, 150) + cases("no_source", 30, 50)), "tracks");
  EXPECT_EQ(verdict(cases("supported", 120, 150) + cases("no_source", 40, 50)), "flat");
  EXPECT_EQ(verdict(cases("supported", 3, 3) + cases("no_source", 2, 3)), "flat");
  EXPECT_EQ(verdict(cases("supported", 90, 100) + cases("partly_supported", 20, 100) + cases("no_source", 60, 100)),
            "inverted");
}

TEST(Calibration, NamesEachBadLineAndCountsTheRest) {
  const Json result = calibrate(cases("supported", 1, 1) + "{\"level\":\"high\",\"correct\":true}\r\n" +
                                R"({"level":"supported","correct":"true"})");
  const Json& faults = result["faults"]["first"];
  ASSERT_EQ(faults.size(), 2U);
  EXPECT_EQ(faults.at(0)["line"].count(), 2U);
  EXPECT_TRUE(faults.at(0).string("message").starts_with(R"("level" must be)"));
  EXPECT_TRUE(faults.at(1).string("message").starts_with(R"("correct" must be)"));
  EXPECT_EQ(result["levels"].at(0)["total"].count(), 1U);
}

std::string event(const std::string& trace, const std::string& type, const std::string& value, int second) {
  return R"({"trace_id":")" + trace + R"(","message_id":"m","type":")" + type + R"(","value":)" + value +
         R"(,"timestamp":"2030-01-01T00:00:)" + std::to_string(second) + "Z\"}\n";
}

std::string run(const std::string& trace, const std::string& thread, int second) {
  const std::string minute = R"("2030-01-01T00:00:)";
  return R"({"traceId":")" + trace + R"(","task":"t","threadId":")" + thread + R"(","startedAt":)" + minute +
         std::to_string(second) + R"(Z","endedAt":)" + minute + std::to_string(second + 2) + "Z\"}\n";
}

TEST(Review, ListsNegativeTracesNewestFirst) {
  Review review;
  const Json faults = review.add_feedback(
      event("taken back", "thumb", R"("up")", 12) + event("taken back", "thumb", R"("down")", 11) +
      event("down", "thumb", R"("down")", 13) + event("down", "thumb", R"("down")", 13) +
      event("touch", "edit", "0.1", 14) + event("rewrite", "edit", "0.6", 15) + event("copy", "copy", "true", 16) +
      "\x1e{\"trace_id\":\"to\x1e" + event("again", "regenerate", "true", 17));
  EXPECT_EQ(faults.dump(), R"({"count":1,"first":[{"line":8,"message":"It is cut off."}]})");
  std::string listed;
  for (const Json& row : review.list(parse_json(R"({"filter":"negative"})"))) listed += row["traceId"].text() + " ";
  EXPECT_EQ(listed, "again rewrite down ");
  EXPECT_EQ(review.summary()["events"].count(), 7U);
}

TEST(Review, GivesOneTraceWithWhatItsLatestFeedbackSaysWasShown) {
  Review review;
  review.add_feedback(event("cut", "thumb", R"("down","shown":{"textBytes":9})", 12) +
                      event("cut", "copy", R"(true,"shown":{"textBytes":4})", 11) + event("whole", "copy", "true", 13));
  const Json rows = review.list(parse_json(R"({"traceId":"cut"})"));
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows.at(0)["shown"].dump(), R"({"textBytes":9})");
}

TEST(Review, RefusesARecordThatNamesNoTrace) {
  Review review;
  for (const auto add : {&Review::add_runs, &Review::add_feedback, &Review::add_labels})
    EXPECT_EQ((review.*add)("{}\n")["count"].count(), 1U);
  EXPECT_EQ(review.list({}).dump(), "[]");
}

TEST(Review, TimesEachThreadsAttemptAtATask) {
  Review review;
  review.add_runs(run("a1", "a", 10) + run("a2", "a", 20) + run("b", "b", 10) + run("c", "c", 10) + run("d", "d", 10));
  review.add_feedback(event("b", "task", R"("completed")", 30) + event("c", "task", R"("abandoned")", 30));
  review.add_labels(R"({"traceId":"a1","verdict":"fail"})"
                    "\n"
                    R"({"traceId":"a2","verdict":"pass"})");
  EXPECT_EQ(review.summary()["tasks"].dump(),
            R"([{"task":"t","attempts":4,"completed":2,"failed":1,"medianMs":16000}])");
}

}  // namespace
}  // namespace runglass::trust
