#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "connection/connection.hpp"

namespace runglass {

// The bytes of the response that is still arriving, saved as they came.
//
// To rejoin a response after a reload, the core needs more than the messages: the decoder's state, the id of the last
// event, and which events have already counted. Storing those would tie the format to every protocol. Instead these
// bytes are fed through the connection again, into a scratch state that is then thrown away.
class LiveResponse {
 public:
  // Call these two only for a body that is being read as events.
  void record_headers(EffectId request, const Json& headers);
  void record(EffectId request, std::string_view bytes);
  void clear();
  std::size_t weight() const { return items_.weight(); }

  // Adds a stored item. An object has the headers that begin a body, a string has more of its lines, and null clears
  // all that came before.
  void add(const Json& item);
  // The items that came since the last call, or all of them. Absent if there is none.
  Json take_news(bool all);

  // Feeds it all to the connection, which is left reading the last body.
  // `from_start` says that the page asked for the response, and did not join it in the middle.
  void play(Connection& connection, bool from_start) const;

 private:
  Json items_;
  // How many of the items have been stored.
  std::size_t saved_ = 0;
  // Stored items have been dropped, which the next entry must say.
  bool cleared_ = false;
  EffectId request_ = 0;
  // The last line, until it is whole. Half a line may end inside a character, and could not be stored as JSON.
  std::string line_;
};

}  // namespace runglass
