#include "base/json.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "base/json_parse.hpp"
#include "base/json_reader.hpp"
#include "base/json_sequence.hpp"
#include "base/json_stand_ins.hpp"
#include "base/partial_json.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

TEST(Json, KeepsOrderAndDigits) {
  const std::string text = R"({"z":1.10,"a":[-9007199254740993,1e2,true,null,{}],"s":"a\"\\\n\u0001é"})";
  EXPECT_EQ(parse_json(text).dump(), text);
}

TEST(Json, ReadsWhatIsMissingAsEmpty) {
  const Json value = parse_json(R"({"a":5,"b":[1]})");
  EXPECT_EQ(value["a"]["deeper"].string("still"), "");
  EXPECT_EQ(value["b"].at(3).number(7), 7);
  EXPECT_FALSE(Json::array().back().present());
}

TEST(Json, ComparesByValue) {
  EXPECT_TRUE(parse_json(R"({"a":1.0,"b":[2]})") == parse_json(R"({"b":[2],"a":1})"));
  EXPECT_FALSE(parse_json("[1,2]") == parse_json("[2,1]"));
}

TEST(Json, JoinsAPairSplitOverTwoDocuments) {
  std::string text(parse_json(R"("\\ud a\uD83D")").string());
  EXPECT_EQ(Json::of_string(text).dump(), R"("\\ud a\ud83d")");
  utf8::join(text, parse_json(R"("\ude00\ud55c\ud83d\ude00")").string());
  EXPECT_EQ(text, "\\ud a😀한😀");
}

TEST(Json, KeepsANoncharacterBesideHalfASurrogatePair) {
  const std::string mark = "\xEF\xB7\x90";
  for (const std::string& spelled : {mark, std::string("\\ufdd0"), std::string("\\uFDD0")}) {
    EXPECT_EQ(parse_json("\"" + spelled + R"(d83d x \udc00")").dump(), "\"" + mark + R"(d83d x \udc00")");
    EXPECT_EQ(parse_json(concat({"{\"", spelled, "\":[\"", spelled, R"(","\udc00"]})"})).dump(),
              concat({"{\"", mark, "\":[\"", mark, R"(","\udc00"]})"}));
  }
  Json value;
  EXPECT_EQ(parse_json("\"" + mark + "dc00\xFF\"", value, 1), JsonParse::repaired_utf8);
  EXPECT_EQ(value.string(), mark + "dc00\uFFFD");
}

TEST(Json, KeepsNumbersThatNoDoubleHolds) {
  const std::string text = "[1e999,-0,2.5E-3,-" + std::string(400, '9') + R"(,"1e999",18446744073709551616,7])";
  EXPECT_EQ(parse_json(text).dump(), text);
  for (const char* bad : {"[1e999,01e5]", "[1e999,1.e5]", "[1e999,1e]", "{1e999:1}"})
    EXPECT_FALSE(parse_json(bad).present()) << bad;
}

TEST(Json, ReadsALargeDocumentAsItsParts) {
  const std::string plain(20000, 'a');
  const std::string text = "{\"" + plain + "\":[1e2,\"b" + plain + R"(","\ud83d",")" + plain + "é\\n\"],\"z\":-1.50}";
  EXPECT_EQ(parse_json(text).dump(), text);
  EXPECT_FALSE(parse_json("[\"" + plain + "\n\"]").present());
  EXPECT_FALSE(parse_json("[\"" + plain).present());
}

TEST(Json, ReadsWithStandInsWhatTheParserReadsWithout) {
  const char* const pieces[] = {"a",          "0123456789abcdefghij", R"(\n)", R"(\\)", R"(\")", R"(\u00e9)",
                                R"(\ufdd0)",  "\xEF\xB7\x90",         ".",     "é",     "d83d",  R"(\ud83d\ude00)",
                                R"(","k":")", R"(","n":1.5e3,"s":")", "\\",    "\"",    "\n",    "\xC3",
                                R"(\u00)"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = R"({"s":")";
    for (int count = 0; count < 8; ++count) text += pieces[random() % (round % 2 == 0 ? 14 : std::size(pieces))];
    text += "\"}";
    Json direct;
    Json rewritten;
    JsonStandIns stand_ins(text);
    const bool valid = read_strict_json(text, direct, 4) == JsonParse::ok;
    const bool has_pair = text.find(R"(\ud83d)") != std::string::npos;  // Broken, it is valid only when rewritten.
    if (!valid && has_pair) continue;
    ASSERT_EQ(read_strict_json(stand_ins.text(), rewritten, 4) == JsonParse::ok, valid) << text;
    if (!valid) continue;
    stand_ins.restore(rewritten);
    ASSERT_EQ(rewritten.dump(), direct.dump()) << text;
  }
}

TEST(Json, CopiesShareALongStringUntilOneChanges) {
  const Json original = Json::of_string(std::string(5000, 'a'));
  Json copy = original;
  EXPECT_EQ(copy.string().data(), original.string().data());
  EXPECT_NE(original.unshared().string().data(), original.string().data());
  EXPECT_EQ(copy.hash(), original.hash());
  copy.append_text("b");
  EXPECT_EQ(original.string(), std::string(5000, 'a'));
  EXPECT_EQ(copy.string(), std::string(5000, 'a') + "b");
  EXPECT_NE(copy.hash(), original.hash());
}

TEST(Json, KeepsNothingOfALongerStringThatItHeldBefore) {
  Json text = Json::of_string("a longer string");
  text.reset(Json::Kind::string, "ab");
  EXPECT_EQ(text.hash(), Json::of_string("ab").hash());
  text.append_text("c");
  EXPECT_EQ(text.dump(), R"("abc")");
}

TEST(Json, GivesUpItsCopyOfAStringThatAnotherValueHas) {
  const std::string image(5000, 'a');
  const Json shown = parse_json(R"({"data":[")" + image + R"("],"url":")" + image + "1\"}");
  Json opaque = parse_json(R"({"url":")" + image + R"(2","data":[")" + image + "\"]}");
  opaque.share_text_with(shown);
  EXPECT_EQ(opaque["data"].at(0).string().data(), shown["data"].at(0).string().data());
  EXPECT_EQ(opaque.string("url"), image + "2");
}

TEST(Json, HashesDifferWhereTheTextDoes) {
  std::set<std::uint64_t> hashes;
  const char* const texts[] = {"1",      "\"1\"",      "1.0",        "[1]", "[[1]]", "[1,2]", "[2,1]",
                               "[[],1]", R"({"a":1})", R"({"b":1})", "[]",  "{}",    "null"};
  for (const char* text : texts) hashes.insert(parse_json(text).hash());
  EXPECT_EQ(hashes.size(), std::size(texts));
}

TEST(Buffer, HandsALongTextToItsDrainInOrder) {
  const Json value = parse_json("[\"" + std::string(3 << 20, 'a') + "\",1,\"" + std::string(900000, 'b') + "\",\"" +
                                std::string(900000, 'c') + "\"]");
  std::string drained;
  const Drain drain = [&drained](std::string_view piece) { drained += piece; };
  Buffer rest(drain);
  value.write(rest);
  EXPECT_LT(rest.size(), 2 * Buffer::drained_size);
  EXPECT_EQ(drained.append(rest), value.dump());
}

TEST(Json, NamesWhatIsWrong) {
  Json value;
  EXPECT_EQ(parse_json("\"a\xE2\x82z\xFF\"", value, 8), JsonParse::repaired_utf8);
  EXPECT_EQ(value.string(), "a\uFFFDz\uFFFD");
  EXPECT_EQ(parse_json("[[1]]", value, 2), JsonParse::ok);
  EXPECT_EQ(parse_json("[[[1]]]", value, 2), JsonParse::too_deep);
  EXPECT_EQ(parse_json("{\"a\":", value, 8), JsonParse::malformed);
  EXPECT_FALSE(value.present());
}

TEST(Json, RefusesWhatTheGrammarDoes) {
  for (const char* text :
       {"", "[1,]", "{\"a\":1,}", "{\"a\" 1}", "{1:2}", "[1 2]", "[1}", "01", "1 2", "nul", R"("\uD83$")", "\"\n\""}) {
    EXPECT_FALSE(parse_json(text).present()) << text;
  }
}

TEST(Json, TakesShortCutsOnlyWhereTheGrammarAllows) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {"[01,2]"sv, R"({"a":00})"sv, R"({"a":,"b":1})"sv, "[1,2"sv, "\"open"sv, "1\0"sv,
                                      "[1]\0 "sv, "\"\0\""sv, "[1,\xEF\xBB\xBF 2]"sv}) {
    EXPECT_FALSE(parse_json(text).present()) << text;
  }
  EXPECT_EQ(parse_json("\xEF\xBB\xBF { \"a\" : [0, 10,\t1e3 ] ,\r\n\"b\": 7}\n").dump(), R"({"a":[0,10,1e3],"b":7})");
}

TEST(Json, FindsWhatIsSpecialAtEveryPlaceInAWord) {
  Json value;
  for (const char* special : {"", R"(\")", R"(\\)", R"(\n)", R"(\u001f)", R"(\ud83d)", "é", "한", " !#[]\x7F"}) {
    for (std::size_t size = 0; size < 300; size += size < 20 ? 1 : 35) {
      const std::string text = concat({"\"", std::string(size, 'a'), special, std::string(size % 11, 'b'), "\""});
      ASSERT_EQ(parse_json(text, value, 8), JsonParse::ok);
      EXPECT_EQ(value.dump(), text);
    }
  }
}

TEST(JsonSequence, ReadsEachDocumentAsIfItCameAlone) {
  const char* const values[] = {R"("a")",       R"("ab")", R"("")", R"("a\"\n")", R"("\ud83d")", "\"\xFF\"",
                                R"("é")",       "1",       "12",    "-1.5",       "01",          "1.",
                                " 7",           "true",    "null",  "[]",         R"(["a",2])",  R"({"k":"a"})",
                                R"("a","c":1)", R"("a)",   "",      "[[[1]]]"};
  const char* const glue[] = {R"({"type":)", R"(,"list":[)", ",", R"(],"text":)", R"(,"end":"x"})"};
  std::mt19937 random(1);
  std::vector<std::size_t> chosen(4);
  JsonSequence sequence;
  for (int step = 0; step < 20000; ++step) {
    for (std::size_t& choice : chosen) {
      if (choice > 9 || random() % 2 == 0) choice = random() % (random() % 8 == 0 ? std::size(values) : 10);
    }
    std::string text = glue[0];
    for (std::size_t place = 0; place < chosen.size(); ++place)
      text += concat({values[chosen[place]], glue[place + 1]});
    if (random() % 20 == 0) text[random() % text.size()] = "x\" },1"[random() % 6];
    if (random() % 20 == 0) text.resize(text.size() - 1 + random() % 3, '}');
    Json alone;
    ASSERT_EQ(sequence.read(text, 4), parse_json(text, alone, 4)) << text;
    ASSERT_EQ(sequence.document().dump(), alone.dump()) << text;
  }
}

TEST(JsonSequence, KeepsShapesThatAlternate) {
  JsonSequence sequence;
  std::map<std::size_t, const Json*> documents;
  for (std::size_t step = 0; step < 30; ++step) {
    const std::string shapes[] = {R"({"text":")" + std::string(step, 'a') + "\"}", "[" + std::to_string(step) + "]",
                                  R"({"a":{"b":"é\n)" + std::to_string(step) + "\"}}"};
    ASSERT_EQ(sequence.read(shapes[step % 3], 4), JsonParse::ok);
    EXPECT_EQ(sequence.document().dump(), shapes[step % 3]);
    EXPECT_EQ(documents.try_emplace(step % 3, &sequence.document()).first->second, &sequence.document());
  }
}

TEST(Json, ReadsAndWritesNumbers) {
  EXPECT_EQ(parse_json("-12.5e+2").number(), -1250);
  EXPECT_EQ(parse_json("0.0012").number(), 0.0012);
  EXPECT_EQ(parse_json("1798885595123").number(), 1798885595123);
  EXPECT_EQ(parse_json("1e99").count(), UINT32_MAX);
  EXPECT_EQ(Json::of_number(12.5).dump(), "12.5");
  EXPECT_EQ(Json::of_number(0.1 + 0.2).dump(), "0.3");
  for (const double value : {0.0, -3.0, 0.1, 0.000000042, 1798885595123.0})
    EXPECT_EQ(Json::of_number(value).number(), value);
}

TEST(PartialJson, EndsAsTheWholeTextAtAnySplit) {
  const std::string text = R"( {"a\n":[1,-2.5e3,true,null,[],{}],"b":{"c":"é\ud83d\ude00\/\""},"d":""} )";
  for (std::size_t size = 1; size <= text.size(); ++size) {
    PartialJson reader;
    for (std::size_t start = 0; start < text.size(); start += size)
      ASSERT_TRUE(reader.append(text.substr(start, size), 8));
    EXPECT_TRUE(reader.is_whole());
    EXPECT_EQ(reader.value().dump(), parse_json(text).dump()) << size;
  }
}

TEST(PartialJson, ShowsOnlyWhatWillStay) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"to":"a)", R"({"to":"a"})"}, {R"({"a":1,"b)", R"({"a":1})"},      {R"({"n":12)", "{}"}, {R"([tru)", "[]"},
      {R"(["x\ud83d)", R"(["x"])"},     {R"({"a" oops)", R"("{\"a\" oops")"}};
  for (const auto& [prefix, shown] : cases) {
    PartialJson reader;
    reader.append(prefix, 8);
    EXPECT_EQ(reader.value().dump(), shown);
  }
  EXPECT_FALSE(PartialJson().append("[[[", 2));
}

TEST(Json, FindsTheMembersOfALargeObjectThroughEveryChange) {
  Json large = Json::object();
  for (std::size_t step = 0; step < 600; ++step) {
    const std::string key = std::to_string(step * 7 % 150);
    if (step % 11 == 10) {
      large.erase(key);
    } else if (step % 13 == 12) {
      large.insert(large.size() / 2, key, Json::of_bool(true));
    } else {
      large.add(Json::Kind::null, key);
    }
    const std::string sought = std::to_string(step % 160);
    std::size_t last = large.size();
    for (std::size_t index = 0; index < large.size(); ++index) {
      if (large.at(index).key() == sought) last = index;
    }
    ASSERT_EQ(large.find(sought), last) << step;
  }
  EXPECT_TRUE(large == parse_json(large.dump()));
}

TEST(Json, IsReadOverAnEarlierValue) {
  Json value = parse_json(R"({"a":{"b":1},"c":[2],"d":"text"})");
  parse_json(R"({"a":true,"c":"text","d":{}})", value, 8);
  EXPECT_EQ(value.dump(), R"({"a":true,"c":"text","d":{}})");
}

TEST(Time, ReadsAndWritesIso8601) {
  EXPECT_EQ(parse_instant("2024-02-29T23:59:58.250Z"), 1709251198250);
  EXPECT_EQ(parse_instant("2024-03-01T05:29:58.25+05:30"), 1709251198250);
  EXPECT_EQ(parse_instant("2023-02-29T00:00:00Z"), never);
  EXPECT_EQ(format_instant(1709251198250), "2024-02-29T23:59:58.250Z");
  EXPECT_EQ(format_instant(1798761600007), "2027-01-01T00:00:00.007Z");
}

}  // namespace
}  // namespace runglass
