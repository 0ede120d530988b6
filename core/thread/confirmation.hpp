#pragma once

#include "thread/state.hpp"

// The question that stands between the user and a request that could do something a second time.
namespace runglass {

// Whether an edit or a regeneration may go back to `prompt`. If not, the user is now asked. `confirmed` is the
// question that they have just answered, if any: it covers only what it showed.
bool may_go_back(State& state, const Message& prompt, Confirmation question, const Confirmation* confirmed);
// The same for a retry.
bool may_retry(State& state, const Confirmation* confirmed);
// The calls on another branch that ran, or may have, and that the user had not seen when they asked.
Json unseen_effects(const State& state);
void ask_before_retry(State& state, bool unsettled);
// The backend's calls that are on other branches than the answer in hand. With these, a server can tell a call that
// this page has gone past from one that another device made.
Json calls_on_other_branches(const State& state);

}  // namespace runglass
