#pragma once

#include "events/events.hpp"
#include "thread/state.hpp"

namespace runglass {

void reduce(State& state, const Event& event);
// Nothing follows from such an event, so the work that comes after any other can be skipped.
bool only_adds_text(const Event& event);

// One for each event, so that a new event does not build until it is handled.

// run_events.cpp
void apply(State& state, const RunStarted& event);
void apply(State& state, const RunQueued& event);
void apply(State& state, const RunFinished& event);
void apply(State& state, const RunCancelled& event);
void apply(State& state, const RunFailed& event);
void apply(State& state, const StreamClosed& event);
void apply(State& state, const PhaseChanged& event);
void apply(State& state, const ActivityChanged& event);
void apply(State& state, const ArtifactCreated& event);
void apply(State& state, const CheckFinished& event);
void apply(State& state, const GapChanged& event);
void apply(State& state, const Irregularity& event);

// content_events.cpp
void apply(State& state, const TraceIdentified& event);
void apply(State& state, const MetadataMerged& event);
void apply(State& state, const UsageAdded& event);
void apply(State& state, const StepStarted& event);
void apply(State& state, const StepReset& event);
void apply(State& state, const ContinueAsked& event);
void apply(State& state, const MessagesDropped& event);
void apply(State& state, const PartAdded& event);
void apply(State& state, const OpaqueAttached& event);
void apply(State& state, const DataPatched& event);
void apply(State& state, const TransientData& event);
void apply(State& state, const StateReplaced& event);
void apply(State& state, const StatePatched& event);

// text_events.cpp
void apply(State& state, const TextStarted& event);
void apply(State& state, const TextDelta& event);
void apply(State& state, const TextEnded& event);
void apply(State& state, const CitationAdded& event);

// tool_events.cpp
void apply(State& state, const ToolStarted& event);
void apply(State& state, const ToolInputDelta& event);
void apply(State& state, const ToolInputEnded& event);
void apply(State& state, const ToolAbandoned& event);
void apply(State& state, const ToolResult& event);

// approval_events.cpp
void apply(State& state, const ApprovalRequested& event);
void apply(State& state, const ApprovalResolved& event);

// Reports an event that breaks the protocol's order. False if that failed the run, as `strict` asks.
bool tolerate(State& state, const char* what, std::string_view id);

}  // namespace runglass
