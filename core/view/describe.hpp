#pragma once

#include "thread/state.hpp"

// The snapshot's values, as web/session/snapshot.ts types them. Text, arguments and children travel apart.
namespace runglass {

Json describe_run(const State& state);
Json describe_message(const State& state, const Message& message);
Json describe_part(const State& state, const Part& part);
Json describe_queue(const State& state, std::size_t first);
Json describe_diagnostics(const State& state);
// Every change of status so far, with what caused it.
Json describe_transitions(const State& state);

}  // namespace runglass
