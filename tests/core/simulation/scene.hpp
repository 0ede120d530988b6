#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "simulation/dice.hpp"
#include "simulation/ledger.hpp"
#include "support/speaker.hpp"

namespace runglass::simulation {

// What the seed settles, and what every player shares.
struct Scene {
  Scene(std::uint32_t seed, std::string* log)
      : dice(seed), protocol(test::protocols[seed % std::size(test::protocols)]), log(log) {}

  Dice dice;
  std::string_view protocol;
  std::string* log;  // If there is one, it gets every input and effect.
  Ledger ledger;

  // Events carry `sequence`, and a run goes on across an approval.
  bool is_native = protocol == "native";
  // The server keeps the thread, and has its own requests in place of the kit's.
  bool is_graph = protocol == "langgraph";

  // The page's options.
  bool has_cancel = !is_graph && !dice.one_in(4);
  bool has_lookup = !is_graph && !dice.one_in(4);
  bool has_resume = !is_graph && dice.one_in(2);
  bool is_stored = dice.one_in(3);

  // The server's habits.
  bool keeps_runs = is_graph || has_resume;
  bool sends_ids = is_graph || dice.one_in(2);
  bool closes_at_question = dice.one_in(2);     // A native run then goes on in the answer to the decision.
  bool omits_end = is_graph && dice.one_in(2);  // The page then has to ask for the run's status.

  bool faulty = true;
  std::size_t fault_rarity = 4 + dice.below(60);

  bool fault() { return faulty && dice.one_in(fault_rarity); }
  bool can_say(std::string_view word) const { return test::can_express(protocol, word); }
};

}  // namespace runglass::simulation
