// Makes a test of each run of each case in this folder.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "cases/case_file.hpp"
#include "cases/player.hpp"

namespace runglass::test {
namespace {

class CaseTest : public testing::Test {
 public:
  CaseTest(std::string path, std::string name) : path_(std::move(path)), name_(std::move(name)) {}

  void TestBody() override {
    const Case run = read_case(path_, name_);
    ASSERT_EQ(run.fault, "") << path_ << ":" << run.line;
    Player player(run.protocol);
    for (const Line& step : run.steps) {
      const testing::ScopedTrace trace(path_.c_str(), step.number, step.text.substr(0, 200));
      player.play(step.text);
      if (HasFailure()) return;
    }
    player.finish();
  }

 private:
  std::string path_;
  std::string name_;
};

void register_case(const std::string& suite, const std::string& path, const Case& run) {
  testing::RegisterTest(suite.c_str(), run.name.c_str(), nullptr, nullptr, path.c_str(), run.line,
                        [path, name = run.name]() -> testing::Test* { return new CaseTest(path, name); });
}

std::size_t register_cases() noexcept {
  std::set<std::filesystem::path> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator("tests/core/cases", missing)) {
    if (entry.path().extension() == ".cases") files.insert(entry.path());
  }
  for (const std::filesystem::path& file : files) {
    std::string suite = "Cases/" + file.stem().string();
    std::ranges::replace(suite, '-', '_');
    const std::string path = file.generic_string();
    for (const Case& run : list_cases(path)) register_case(suite, path, run);
  }
  return files.size();
}

const std::size_t file_count = register_cases();

TEST(Cases, AreFound) { EXPECT_GT(file_count, 0U) << "Run the tests from the project's root."; }

}  // namespace
}  // namespace runglass::test
