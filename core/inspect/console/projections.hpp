#pragma once

#include <cstdint>
#include <set>

#include "inspect/console/journal.hpp"
#include "inspect/privacy.hpp"

// A projection turns the journal into the JSON that one view of the operator's console shows. web/dev/console/types.ts
// has the shapes.
namespace runglass {

// Where the run stands, what blocks it, and what the operator can do next.
Json project_status(const Journal& journal, const Privacy& privacy);
// What has arrived, what is missing, and which actions could carry the run on.
Json project_recovery(const Journal& journal);
// The approvals that wait or have expired. One that has waited for `parked_after` is called parked.
Json project_inbox(const Journal& journal, const Privacy& privacy, const std::set<Key>& seen, Instant now,
                   Duration parked_after);

// One row of the timeline.
Json project_row(const Journal& journal, const Privacy& privacy, RowId id);
// The same row and, for a call, its input, its output and each change of its status.
Json project_details(const Journal& journal, const Privacy& privacy, RowId id);
// What an approval asked for, and what was decided.
Json project_approval(const Approval& approval, const Privacy& privacy);

// Where the latest turn's time went.
Json project_latency(const Journal& journal, const Privacy& privacy);

// Sets a time or a duration, unless it rests on an instant that the clock missed.
inline void set_if_seen(Json& object, const char* key, double value) {
  if (value >= 0 && value != never) object.set_number(key, value);
}

}  // namespace runglass
