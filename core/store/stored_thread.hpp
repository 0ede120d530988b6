#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "connection/connection.hpp"
#include "store/archive.hpp"

namespace runglass {

// Connects a conversation to its stored form. Of all the tabs that show it, one leads: only that one reduces inputs,
// makes requests and saves. The others follow, by loading what it saves.
class StoredThread {
 public:
  enum class Role : std::uint8_t { unstored, following, leading };

  Role role() const { return role_; }
  void follow() { role_ = Role::following; }
  // Follows, and applies the next entry. Gives the reason why it cannot, and then the state must not be used.
  std::string load(State& state, std::string_view protocol, std::string_view entry);
  // Takes over from the page that saved the thread, and goes on as after a dropped connection.
  void lead(State& state, Connection& connection, bool imported);

  Json save(State& state, std::string_view protocol, bool whole) { return archive_.save(state, protocol, whole); }
  LiveResponse& live_response() { return archive_.live_response(); }

 private:
  void read_saved_stream(State& state, Connection& connection);

  Archive archive_;
  Role role_ = Role::unstored;
};

}  // namespace runglass
