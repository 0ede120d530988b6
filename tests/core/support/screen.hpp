#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace runglass::test {

// Builds the snapshot that a page would show from a view's patches, as docs/architecture.md describes them.
class Screen {
 public:
  void apply(std::string_view patch);
  Json snapshot() const { return assemble(0); }

 private:
  struct Node {
    Json fields;
    std::vector<std::uint32_t> children;
  };

  void apply_operation(const Json& operation);
  Json assemble(std::uint32_t key) const;

  std::map<std::uint32_t, Node> nodes_ = {{0, {}}};
  Json branches_ = Json::array();  // The list that came last.
};

// The parts of all answers, each followed by those that it holds. With a type, only those of that type.
Json parts_of(const Json& snapshot, std::string_view type = {});
std::string text_of(const Json& snapshot, std::string_view type = "text");

// Fails the test if the snapshot breaks a rule that holds at every moment.
void expect_honest(const Json& snapshot);

}  // namespace runglass::test
