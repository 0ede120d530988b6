#include "base/json_patch.hpp"

#include <gtest/gtest.h>

#include <string>

#include "base/json_parse.hpp"

namespace runglass {
namespace {

PatchResult patch(Json& document, const std::string& operations, std::size_t copy_room = 1 << 20) {
  return apply_json_patch(document, parse_json("[" + operations + "]"), 4, copy_room);
}

TEST(JsonPatch, RemovesEveryMemberOfAName) {
  Json document = parse_json(R"({"a":1,"b":2,"a":3})");
  EXPECT_EQ(patch(document, R"({"op":"remove","path":"/a"},{})").status, PatchStatus::invalid);
  EXPECT_EQ(patch(document, R"({"op":"move","from":"/a","path":"/b"},{})").status, PatchStatus::invalid);
  EXPECT_EQ(document.dump(), R"({"a":1,"b":2,"a":3})");
  EXPECT_EQ(patch(document, R"({"op":"remove","path":"/a"})").status, PatchStatus::applied);
  EXPECT_EQ(document.dump(), R"({"b":2})");
}

TEST(JsonPatch, AppliesEachOperation) {
  Json document = parse_json(R"({"a/b":[1,2],"c":{"~":0}})");
  const PatchResult result = patch(document, R"(
    {"op":"add","path":"/a~1b/1","value":9}, {"op":"add","path":"/a~1b/-","value":null},
    {"op":"test","path":"/c/~0","value":0.0}, {"op":"move","from":"/c/~0","path":"/d"},
    {"op":"copy","from":"/a~1b","path":"/c/e"}, {"op":"remove","path":"/a~1b/0"},
    {"op":"replace","path":"/d","value":"x"})");
  EXPECT_EQ(result.status, PatchStatus::applied);
  EXPECT_EQ(document.dump(), R"({"a/b":[9,2,null],"c":{"e":[1,9,2,null]},"d":"x"})");
}

TEST(JsonPatch, LeavesTheDocumentWholeIfAnyOperationFails) {
  const std::string original = R"({"a":[1,2],"b":{"c":3},"d":[[[4]]],"m":[7],"y":1,"z":0})";
  const std::string good = R"({"op":"remove","path":"/b"},{"op":"add","path":"/a/-","value":5},
    {"op":"replace","path":"/a/0","value":6},{"op":"move","from":"/m","path":"/a/1"},
    {"op":"move","from":"/a/1","path":"/y"},)";
  for (const char* bad : {R"({"op":"remove","path":"/none"})", R"({"op":"add","path":"/a/07","value":1})",
                          R"({"op":"move","from":"/a","path":"/a/0"})", R"({"op":"move","from":"","path":"/a"})",
                          R"({"op":"move","from":"/d","path":"/a/0"})", R"({"op":"test","path":"/z","value":"0"})",
                          R"({"op":"add","path":"/deep","value":[[[[1]]]]})", R"({"op":"add","path":"x","value":1})"}) {
    Json document = parse_json(original);
    EXPECT_EQ(patch(document, good + bad).status, PatchStatus::invalid) << bad;
    EXPECT_EQ(document.dump(), original) << bad;
  }
}

TEST(JsonPatch, CopiesNoMoreThanThereIsRoomFor) {
  Json document = parse_json(R"({"a":[1,2,3]})");
  const std::size_t weight = document["a"].weight();
  const std::string twice = R"({"op":"copy","from":"/a","path":"/b"},{"op":"copy","from":"/a","path":"/b"})";
  EXPECT_EQ(patch(document, twice, 2 * weight - 1).status, PatchStatus::too_large);
  EXPECT_EQ(document.dump(), R"({"a":[1,2,3]})");
  const PatchResult result = patch(document, twice, 2 * weight);
  EXPECT_EQ(result.status, PatchStatus::applied);
  EXPECT_EQ(result.copied, 2 * weight);
  EXPECT_EQ(result.dropped, weight);
}

TEST(JsonPatch, MovesAValueWithoutCopyingIt) {
  Json document = parse_json(R"({"a":[1,2,3]})");
  const Json* const first = document["a"].begin();
  const std::string there_and_back = R"({"op":"move","from":"/a","path":"/b"},{"op":"move","from":"/b","path":"/a"})";
  EXPECT_EQ(patch(document, there_and_back, 0).status, PatchStatus::applied);
  EXPECT_EQ(document["a"].begin(), first);
}

}  // namespace
}  // namespace runglass
