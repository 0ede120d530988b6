#include "connection/phases.hpp"

namespace runglass {
namespace {

using enum Phase;
using On = PhaseTrigger;
constexpr auto responding = any_of(requested, reading, reading_error);
constexpr auto recovering = any_of(asking_status, backing_off);

constexpr Rule<Phase, PhaseTrigger> rules[] = {
    {On::opened, responding | recovering | any_of(closed, ignoring), requested},
    {On::accepted, any_of(requested), reading},
    {On::refused, any_of(requested), reading_error},
    {On::disowned, responding | any_of(closed), ignoring},
    {On::ended, responding | any_of(ignoring), closed},
    {On::status_asked, any_of(closed), asking_status},
    {On::broke, any_of(closed, asking_status), backing_off},
    {On::recovery_over, recovering, closed},
};

}  // namespace

std::span<const Rule<Phase, PhaseTrigger>> phase_rules() { return rules; }

bool has_response(Phase phase) { return (responding & any_of(phase)) != 0; }
bool is_recovering(Phase phase) { return (recovering & any_of(phase)) != 0; }

}  // namespace runglass
