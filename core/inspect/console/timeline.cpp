#include <utility>

#include "inspect/console/projections.hpp"

namespace runglass {

Json project_approval(const Approval& approval, const Privacy& privacy) {
  static constexpr const char* decisions[] = {"", "approved", "denied", "answered", "withdrawn"};
  Json scope = Json::array();
  for (const Json& item : approval.details["scope"]) scope.push(Json::of_string(privacy.text(item.text())));
  Json projected;
  projected.set("scope", std::move(scope)).set_if_any("prompt", privacy.text(approval.details.string("prompt")));
  const bool lapsed = approval.expired && approval.decision == Approval::Decision::withdrawn;
  projected.set_if_any("decision", lapsed ? "expired" : decisions[static_cast<std::size_t>(approval.decision)]);
  set_if_seen(projected, "expiresAt", approval.expires_at);
  return projected.set_if_any("reason", privacy.text(approval.reason));
}

Json project_row(const Journal& journal, const Privacy& privacy, RowId id) {
  const Row& row = journal.row(id);
  const Clock clock = journal.clock();
  const ToolCall* const call = row.call != nullptr ? row.call->call.get() : nullptr;
  // The page fetches an artifact or a check's log by this name, so it must not be redacted or cut.
  const bool is_reference = row.kind == Row::Kind::artifact || row.kind == Row::Kind::check;
  const std::string& name = call != nullptr ? call->name : row.name;
  Json projected;
  projected.set_number("id", id).set("kind", row_kind_names[static_cast<std::size_t>(row.kind)]);
  projected.set_if_any("name", is_reference ? name : privacy.text(name)).set_if_any("status", row.status);
  projected.set_if_any("detail", privacy.text(call != nullptr && !call->error.empty() ? call->error : row.detail));
  set_if_seen(projected, "at", row.start.*clock);
  set_if_seen(projected, "durationMs", row.end.*clock - row.start.*clock);
  set_if_seen(projected, "reportedMs", row.reported);
  for (const auto& [key, value] : {std::pair{"sequence", row.sequence}, std::pair{"replaces", row.replaces},
                                   std::pair{"replacedBy", row.replaced_by}}) {
    if (value != 0) projected.set_number(key, value);
  }
  if (call == nullptr) return projected;
  projected.set("toolCallId", call->shown_id).set_if_true("outcomeUnknown", call->outcome_unknown());
  if (row.failures > 1) projected.set_number("repeats", row.failures);
  if (call->approval.asker != Approval::Asker::nobody)
    projected.set("approval", project_approval(call->approval, privacy));
  return projected;
}

Json project_details(const Journal& journal, const Privacy& privacy, RowId id) {
  Json details = project_row(journal, privacy, id);
  const Row& row = journal.row(id);
  if (row.call == nullptr) return details;
  const ToolCall& call = *row.call->call;
  details.set_if_any("input", privacy.payload("input", call.input.value()));
  details.set_if_any("output", privacy.payload("output", call.output));
  for (std::size_t index = row.first_transition; index <= row.last_transition; ++index) {
    const Transition& change = journal.state().transitions[index];
    if (change.call != row.call) continue;
    Json& step = details.ensure("changes", Json::Kind::array).add(Json::Kind::object).set("status", change.to);
    set_if_seen(step, "at", journal.time_of_transition(index).*journal.clock());
  }
  return details;
}

}  // namespace runglass
