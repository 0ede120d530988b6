cmake_minimum_required(VERSION 3.20)
project(runglass CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(BUILD_TESTING "Build the GoogleTest suite" ON)
option(RUNGLASS_COVERAGE "Count the lines of core/ that run. It needs GCC" OFF)
# Both libraries are found with find_package, unless these name a copy that is not installed.
set(NLOHMANN_JSON_INCLUDE "" CACHE PATH "A folder that holds nlohmann/json.hpp")
set(GOOGLETEST_SOURCES "" CACHE PATH "GoogleTest's source tree")

if(RUNGLASS_COVERAGE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Counters in the standard library would only slow the build and every run.
  add_compile_options(--coverage -fprofile-filter-files=/core/)
  add_link_options(--coverage)
endif()

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  # Reading these is most of what compiling a file costs.
  target_precompile_headers(runglass_common PRIVATE <algorithm> <array> <deque> <map> <memory> <optional> <set> <span>
                            <string> <unordered_map> <variant> <vector>)
endif()

# An installed GoogleTest is machine code, so the suite is built as wasm only when its sources are named.
if(BUILD_TESTING AND (GOOGLETEST_SOURCES OR NOT EMSCRIPTEN))
  enable_testing()
  add_subdirectory(tests)
endif()
