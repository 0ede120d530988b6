#include "wire/finish_reasons.hpp"

#include <algorithm>

namespace runglass {
namespace {

using Ending = RunFinished::Ending;

struct Reason {
  std::string_view given;  // In lower case, as Gemini's are in capitals.
  Ending ending;
  std::string_view shown{};  // Where the AI SDK has another name for it.
};

constexpr Reason reasons[] = {
    {"", Ending::whole},
    {"unknown", Ending::whole},  // The AI SDK's word for a provider that gave no reason.
    {"stop", Ending::whole, "stop"},
    {"end_turn", Ending::whole, "stop"},
    {"stop_sequence", Ending::whole, "stop"},
    {"end", Ending::whole},
    {"eos", Ending::whole},
    {"eos_token", Ending::whole},
    {"complete", Ending::whole},
    {"tool-calls", Ending::whole},
    {"tool_calls", Ending::whole, "tool-calls"},
    {"tool_call", Ending::whole, "tool-calls"},
    {"tool_use", Ending::whole, "tool-calls"},
    {"function_call", Ending::whole, "tool-calls"},
    {"pause_turn", Ending::whole},
    {"compaction", Ending::whole},
    {"length", Ending::doubtful},
    {"max_tokens", Ending::doubtful, "length"},
    {"max_output_tokens", Ending::doubtful, "length"},
    {"model_length", Ending::doubtful, "length"},
    {"model_context_window_exceeded", Ending::doubtful, "length"},
    {"content-filter", Ending::cut_short},
    {"content_filter", Ending::cut_short, "content-filter"},
    {"refusal", Ending::cut_short, "content-filter"},
    {"safety", Ending::cut_short, "content-filter"},
    {"recitation", Ending::cut_short, "content-filter"},
    {"prohibited_content", Ending::cut_short, "content-filter"},
    {"sensitive", Ending::cut_short, "content-filter"},
    {"guardrail_intervened", Ending::cut_short, "content-filter"},
    {"server_timeout", Ending::cut_short},
    {"schema_enforcement_failed", Ending::cut_short},
    {"insufficient_system_resource", Ending::cut_short},
    {"malformed_function_call", Ending::cut_short},
    {"network_error", Ending::cut_short},
    {"timeout", Ending::cut_short},
    {"abort", Ending::cut_short},
    {"aborted", Ending::cut_short},
    {"cancelled", Ending::cut_short},
};

bool same_letter(char given, char lower) {
  return given == lower || (given >= 'A' && given <= 'Z' && given + 32 == lower);
}

}  // namespace

RunFinished finish_for(std::string_view reason) {
  for (const Reason& known : reasons) {
    if (!std::ranges::equal(reason, known.given, same_letter)) continue;
    return {.reason = known.shown.empty() ? reason : known.shown, .ending = known.ending};
  }
  return {.reason = reason, .ending = Ending::doubtful};
}

}  // namespace runglass
