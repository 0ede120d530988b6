// Paths into a value, and the ways to compare what is there. README.md describes both.
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "base/json.hpp"

namespace runglass::test {

// What lies at a path such as `tools.*.status`, or an absent value.
Json value_at(const Json& value, std::string_view path);

testing::AssertionResult compare(const Json& actual, std::string_view comparison, const Json& expected);

// Whether more text, elements or members could make `part` into `whole`.
bool is_start_of(const Json& part, const Json& whole);

}  // namespace runglass::test
