#pragma once

#include <cstdint>
#include <set>

#include "inspect/privacy.hpp"
#include "view/console/journal.hpp"

// What the operator's console shows, as web/console/types.ts types it.
namespace runglass {

// status.cpp
Json project_status(const Journal& journal, const Privacy& privacy);
Json project_recovery(const Journal& journal);
Json project_inbox(const Journal& journal, const Privacy& privacy, const std::set<Key>& seen, Instant now,
                   Duration parked_after);

// timeline.cpp
Json project_row(const Journal& journal, const Privacy& privacy, RowId id);
// A call's payloads, and each change of its status.
Json project_details(const Journal& journal, const Privacy& privacy, RowId id);
// The scope, the question and the decision.
Json project_approval(const Approval& approval, const Privacy& privacy);

// latency.cpp
Json project_latency(const Journal& journal, const Privacy& privacy);

// Sets the member only if the clock saw what it tells.
inline void set_if_seen(Json& object, const char* key, double value) {
  if (value >= 0 && value != never) object.set_number(key, value);
}

}  // namespace runglass
