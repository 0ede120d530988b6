#include "engine/vocabulary.hpp"

#include "thread/config.hpp"
#include "thread/model_words.hpp"
#include "wire/ai_sdk/tool_part.hpp"
#include "wire/protocol.hpp"

namespace runglass {

std::string vocabulary() {
  Json all;
  for (const char* name : built_protocols()) all.ensure("protocols", Json::Kind::array).push(Json::of_string(name));

  Json& sentences = all.ensure("sentences", Json::Kind::object);
  sentences.set("unknown", unknown_words).set("neverRan", never_ran_words).set("abandoned", abandoned_words);
  sentences.set("declined", declined_words).set("declinedBecause", declined_because_words);
  sentences.set("declinedForEdit", declined_for_edit_words).set("continue", continue_words);
  Json& checked = sentences.ensure("checked", Json::Kind::object).set("completed", checked_completed_words);
  checked.set("failed", checked_failed_words).set("cancelled", checked_never_ran_words);

  Json& policy = all.ensure("needsApproval", Json::Kind::object);
  for (const ApprovalMode mode : {ApprovalMode::automatic, ApprovalMode::ask}) {
    Json& risks = policy.ensure(approval_mode_names[static_cast<std::size_t>(mode)], Json::Kind::array);
    for (std::size_t index = 0; index < std::size(risk_names); ++index) {
      if (needs_approval(static_cast<Risk>(index), mode)) risks.push(Json::of_string(risk_names[index]));
    }
  }

  Json& states = all.ensure("aiSdkStates", Json::Kind::object);
  states.set("result", ai_sdk::wording_of(Outcome::Kind::result).state);
  states.set("declined", ai_sdk::wording_of(Outcome::Kind::declined).state);
  states.set("failure", ai_sdk::wording_of(Outcome::Kind::failure).state);
  return all.dump();
}

}  // namespace runglass
