#include "base/json.hpp"

#include <gtest/gtest.h>

#include "base/json_parse.hpp"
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

TEST(Json, NamesWhatIsWrong) {
  Json value;
  EXPECT_EQ(parse_json("\"a\xE2\x82z\xFF\"", value, 8), JsonParse::repaired_utf8);
  EXPECT_EQ(value.string(), "a\uFFFDz\uFFFD");
  EXPECT_EQ(parse_json("[[1]]", value, 2), JsonParse::ok);
  EXPECT_EQ(parse_json("[[[1]]]", value, 2), JsonParse::too_deep);
  EXPECT_EQ(parse_json("{\"a\":", value, 8), JsonParse::malformed);
  EXPECT_FALSE(value.present());
}

}  // namespace
}  // namespace runglass
