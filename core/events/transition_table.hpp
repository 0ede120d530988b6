#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// A lifecycle as a table, with one rule for each trigger, at the trigger's own index.
namespace runglass {

template <typename Status, typename Trigger>
struct Rule {
  Trigger trigger;
  // The statuses in which the trigger applies, with one bit for each. `any_of` makes such a set.
  std::uint16_t from;
  Status to;

  constexpr bool applies_to(Status status) const { return (from >> static_cast<unsigned>(status) & 1U) != 0; }
};

template <typename... Status>
constexpr std::uint16_t any_of(Status... statuses) {
  return static_cast<std::uint16_t>(((1U << static_cast<unsigned>(statuses)) | ...));
}

// The status that the trigger leads to, or `status` itself if the trigger does not apply to it.
template <typename Status, typename Trigger>
constexpr Status follow(std::span<const Rule<Status, Trigger>> rules, Status status, Trigger trigger) {
  const auto& rule = rules[static_cast<std::size_t>(trigger)];
  return rule.applies_to(status) ? rule.to : status;
}

}  // namespace runglass
