#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "connection/connection.hpp"

namespace runglass {

// The bytes of the response that is still live, as they came. Playing it again rebuilds what no record holds: the
// decoder's state, the cursor, and which events have counted. So the stored format needs to know nothing of any
// protocol.
class LiveResponse {
 public:
  // Each says that this request's body is being read.
  void record_headers(EffectId request, const Json& headers);
  void record(EffectId request, std::string_view bytes);
  void clear();
  std::size_t weight() const { return items_.weight(); }

  // An object holds the headers that begin a body, a string more of its lines, and null clears what came before.
  void add(const Json& item);
  // The items that came since the last call, or all of them. Absent if there is none.
  Json take_news(bool all);

  // Leaves the connection in the middle of the last body.
  void play(Connection& connection) const;

 private:
  Json items_;
  std::size_t saved_ = 0;
  bool cleared_ = false;
  EffectId request_ = 0;
  std::string line_;  // It may end inside a character, so it waits for its end.
};

}  // namespace runglass
