// Tests that are written as data: a JSON file holds an array of cases, and each case becomes a test of its own.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/json_parse.hpp"

namespace runglass {

// The path is from the project's root. A missing file reads as empty.
inline std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline std::vector<std::string> lines_in(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  EXPECT_FALSE(lines.empty()) << path << " is missing or empty.";
  return lines;
}

// A `.jsonl` file reads as the array of its lines.
inline Json json_in(const std::string& path) {
  if (!path.ends_with(".jsonl")) return parse_json(contents_of(path));
  Json values = Json::array();
  for (const std::string& line : lines_in(path)) values.push(parse_json(line));
  return values;
}

struct DataCase {
  Json data;

  friend void PrintTo(const DataCase& test, std::ostream* out) { *out << test.data.string("id"); }
};

// A file that is missing or broken gives no case, which GoogleTest reports as a failure.
inline std::vector<DataCase> cases_in(const std::string& path, const char* section = nullptr) {
  const Json file = parse_json(contents_of(path));
  std::vector<DataCase> cases;
  for (const Json& data : section != nullptr ? file[section] : file) cases.push_back({data});
  return cases;
}

// Names a test after its case's `id`.
inline std::string id_of_case(const testing::TestParamInfo<DataCase>& info) {
  std::string name(info.param.data.string("id"));
  for (char& c : name) {
    if (!ascii::is_alphanumeric(c)) c = '_';
  }
  return name;
}

class DataTest : public testing::TestWithParam<DataCase> {
 protected:
  static const Json& data() { return GetParam().data; }
};

inline testing::AssertionResult holds_text(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess() << part << " is in: " << text;
  return testing::AssertionFailure() << part << " is not in: " << text;
}

// An expected object need only name some members, and null stands for one that must be absent. Arrays match item by
// item, and must have the same length.
inline testing::AssertionResult fits(const Json& actual, const Json& expected, const std::string& path = "") {
  if (expected.is_object() && actual.is_object()) {
    for (const Json& member : expected) {
      const std::string key(member.key());
      if (auto result = fits(actual.member(key), member, std::string(path).append(".").append(key)); !result)
        return result;
    }
  } else if (expected.is_array() && actual.is_array() && actual.size() == expected.size()) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
      if (auto result = fits(actual.at(index), expected.at(index), path + "." + std::to_string(index)); !result)
        return result;
    }
  } else if (expected.has_value() ? actual != expected : actual.has_value()) {
    return testing::AssertionFailure() << path << " is " << actual.dump() << ", and should be " << expected.dump();
  }
  return testing::AssertionSuccess();
}

}  // namespace runglass
