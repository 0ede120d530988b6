#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "wire/protocol.hpp"

namespace runglass {

// Puts the calls of one completion together from the fragments in `tool_calls`.
//
// Compatible servers cut them in every way. An index or an id may be missing or shared. A name may come late, in pieces
// or with every fragment. Whole arguments may come again, or be followed by those of another call. So a call is
// announced once it has a name, and what follows whole arguments is held until the end shows what it is.
class CallPieces {
 public:
  void read(const Json& fragment, EventSink& sink);
  // Whether no call has arguments that stop halfway.
  bool are_whole() const;
  // With `stand`, the model has finished the calls.
  void end(bool stand, EventSink& sink);

 private:
  struct Call {
    std::string given_id;
    Json index;
    std::string id;  // Empty until it is announced.
    std::string name;
    std::string arguments;
    Json extra;
    std::size_t follows = SIZE_MAX;  // The call whose whole arguments came just before, under the same index.
    std::uint32_t depth = 0;
    bool custom = false;
    bool in_string = false;
    bool escaped = false;
    bool whole = false;
  };

  std::size_t place_for(const Json& fragment, std::string_view name);
  std::size_t add(const Json& fragment, std::size_t follows);
  void announce(Call& call, EventSink& sink);
  static std::size_t scan(Call& call, std::string_view text);

  std::vector<Call> calls_;
};

}  // namespace runglass
