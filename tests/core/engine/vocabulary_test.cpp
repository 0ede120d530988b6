// What the TypeScript is generated from.
#include "engine/vocabulary.hpp"

#include "cases/matching.hpp"
#include "data_cases.hpp"
#include "support/speaker.hpp"

namespace runglass::test {
namespace {

TEST(Vocabulary, NamesEveryProtocolThatTheTestsSpeak) {
  Json spoken = Json::array();
  for (const char* protocol : protocols) spoken.push(Json::of_string(protocol));
  EXPECT_TRUE(compare(parse_json(vocabulary())["protocols"], "unordered", spoken));
}

TEST(Vocabulary, GivesTheApprovalPolicyAndTheSentencesForTheModel) {
  EXPECT_TRUE(compare(parse_json(vocabulary()), "fits", parse_json(R"({
    "needsApproval": {"auto": ["irreversible"], "ask": ["reversible", "irreversible"]},
    "sentences": {"unknown": "...outcome unknown...", "neverRan": "...never ran.", "abandoned": "...safe to repeat.",
                  "declined": "The user declined this call.", "declinedBecause": "...Their reason: ",
                  "checked": {"completed": "...completed.", "failed": "...failed.", "cancelled": "...never ran."}}})")));
}

}  // namespace
}  // namespace runglass::test
