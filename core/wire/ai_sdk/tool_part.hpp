#pragma once

#include <cstdint>

#include "thread/model_words.hpp"

// A call as a tool part of the AI SDK. Requests, `useChat` and the server kit all take its state from here.
namespace runglass::ai_sdk {

// How the SDK says what became of a call: the part's `state`, and the member that holds the result or the words.
struct Wording {
  const char* state;
  const char* member;
};

// The SDK has no state for a call that never ran or whose outcome is unknown, so those are errors that say so.
constexpr Wording wording_of(Outcome::Kind outcome) {
  switch (outcome) {
    case Outcome::Kind::result: return {"output-available", "output"};
    case Outcome::Kind::declined: return {"output-denied", nullptr};
    case Outcome::Kind::pending: return {"input-available", nullptr};
    case Outcome::Kind::failure:
    case Outcome::Kind::never_ran:
    case Outcome::Kind::unknown: break;
  }
  return {"output-error", "errorText"};
}

// The answer to a call's approval that the part carries.
struct Answer {
  enum class Kind : std::uint8_t { none, approved, denied };
  Kind kind = Kind::none;
  bool is_news = false;  // The server has yet to act on it.
  std::string_view reason{};
};

// All of the part but its `input`. Without a denial to carry, a declined call is an error that says so.
Json tool_part(const Part& part, Outcome outcome, const Answer& answer);

// The part as an app sees it now. It lacks `input` and the tool's own `output`, which the snapshot has already.
Json shown_tool_part(const Part& part);

}  // namespace runglass::ai_sdk
