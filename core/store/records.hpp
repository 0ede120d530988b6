#pragma once

#include "store/fields.hpp"
#include "thread/state.hpp"

// The plain fields of each stored record. docs/thread-format.md says what they mean.
namespace runglass {

void list_fields(Fields& field, Node& node);
void list_fields(Fields& field, State& state);
void list_fields(Fields& field, Confirmation& confirmation);
void list_fields(Fields& field, UnsettledRun& run);
// All that is kept of a part that was taken out.
void list_times(Fields& field, Part& part);

}  // namespace runglass
