#pragma once

#include <string_view>

#include "base/json.hpp"

namespace runglass::test {

// What a request tells the model, in the same words for every protocol: an array of lines such as `user: Hello`,
// `call a: {}` and `result a: sent`. It fails the test if a provider would refuse the history.
// For LangGraph, `body.messages` is the thread that the server holds after the request.
Json transcript_of(std::string_view protocol, const Json& body);

}  // namespace runglass::test
