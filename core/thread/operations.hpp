#pragma once

#include "thread/state.hpp"

// Which card a backend's operation is about.
//
// An id alone does not say: models reuse ids from step to step, and a retry writes into the same answer. The step, the
// run and the arguments tell such namesakes apart. Where they cannot, the operation is not used, as an outcome on the
// wrong card would be a false claim.
namespace runglass {

// Whether the answer to a look-up of this call is about another.
bool is_of_another_call(const Json& operation, const Part& part);
// The card for one of the `operations` in a cancel's reply, made if the page never saw the call. Null if there is none
// that it can be trusted with.
Part* card_for(State& state, const UnsettledRun& cancel, const Json& operations, const Json& operation);

}  // namespace runglass
