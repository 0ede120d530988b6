#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "base/json.hpp"
#include "events/effects.hpp"

// What the page tells the core of its effects and its surroundings. For a request, an id of 0 means the latest.
namespace runglass {
namespace report {

struct Response {
  EffectId id = 0;
  std::uint32_t status = 0;
  Json headers;
};
// A transport that is not ready yet, such as a model that still loads.
struct Loading {
  EffectId id = 0;
  Json text;
  Json progress;
};
struct End {
  EffectId id = 0;
  std::optional<std::string> error;  // Absent if the body ended cleanly.
};
// The answer to any effect that is not a stream.
struct Reply {
  EffectId id = 0;
  Json value;
  std::optional<std::string> error;
  std::uint32_t status = 0;  // Of an HTTP error.
  bool cancelled = false;    // A page tool says that it stopped before it had any effect.
  Json view_data{};          // What a page tool keeps for its view. The model never gets it.
};
// The thread has been saved, and the effect that waited for that goes ahead.
struct Released {
  EffectId id = 0;
};
// The page asks for a run that may still be live on the server.
struct Resume {};
struct Online {};
struct Tick {};

}  // namespace report

using Report = std::variant<report::Response, report::Loading, report::End, report::Reply, report::Released,
                            report::Resume, report::Online, report::Tick>;

// Of all the tabs that show a stored conversation, one leads it. The others follow, and load what that one saves.
namespace storage {

struct Load {
  // The text of a stored entry. It is held as a `Json` string, as copies of that share their bytes.
  Json entry;
};
struct Follow {
  bool server = false;  // A server leads. The device goes to the latest run's branch, and from then on keeps its own.
};
struct Lead {
  bool imported = false;
};

// The rest are for a server that leads. store/served.hpp says what each does.
struct Equip {
  Json page;    // As `Config::tools`.
  Json server;  // By name: `risk`, and whether the server `executes` it.
  bool asks = false;
};
struct Relay {
  Json action;
  std::uint32_t seen = 0;  // The key of the last message that the device showed.
};
struct Vanish {
  EffectId id = 0;
};
struct Recite {};

}  // namespace storage

using StorageStep = std::variant<storage::Load, storage::Follow, storage::Lead, storage::Equip, storage::Relay,
                                 storage::Vanish, storage::Recite>;

}  // namespace runglass
