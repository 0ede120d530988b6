if(GOOGLETEST_SOURCES)
  set(BUILD_GMOCK OFF CACHE BOOL "" FORCE)
  set(INSTALL_GTEST OFF CACHE BOOL "" FORCE)
  set(gtest_disable_pthreads ON CACHE BOOL "" FORCE)
  add_subdirectory(${GOOGLETEST_SOURCES} googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest 1.11 QUIET)
  if(NOT GTest_FOUND)
    message(FATAL_ERROR "GoogleTest 1.11 or later was not found. Install it (libgtest-dev with apt, googletest with "
                        "Homebrew, gtest with vcpkg), or add its prefix to CMAKE_PREFIX_PATH. "
                        "-DBUILD_TESTING=OFF builds the core alone.")
  endif()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(runglass_tests ${sources})
target_include_directories(runglass_tests PRIVATE core)
target_link_libraries(runglass_tests PRIVATE runglass_core GTest::gtest_main)
target_precompile_headers(runglass_tests PRIVATE <gtest/gtest.h> <algorithm> <deque> <fstream> <random> <span>
                          <unordered_map> <variant>)
if(EMSCRIPTEN)
  target_link_options(runglass_tests PRIVATE
    -O1 -Wno-version-check -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=512KB -sEXIT_RUNTIME)
  # The glue is CommonJS, and the package around the build folder is not.
  set_target_properties(runglass_tests PROPERTIES SUFFIX .cjs)
endif()

# A data file can add tests, and ctest lists them again only for a newer program.
file(GLOB_RECURSE data CONFIGURE_DEPENDS core/* markdown/cases.json)
list(FILTER data EXCLUDE REGEX "\\.[ch]pp$")
set_target_properties(runglass_tests PROPERTIES LINK_DEPENDS "${data}")

# Tests name their data files from the project's root.
include(GoogleTest)
gtest_discover_tests(runglass_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                     DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES)
# The same tests in one process, which spares a wasm build from starting Node for each.
add_custom_target(check COMMAND runglass_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL)

# For `npm run planted`: the simulation, with a changed copy of one of the core's files. The copy defines all that the
# original does, so the linker never takes the original from the library.
set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted.cpp)
file(TOUCH ${planted})
add_executable(runglass_planted EXCLUDE_FROM_ALL ${planted} core/simulation/simulation_test.cpp core/support/speaker.cpp)
target_include_directories(runglass_planted PRIVATE core)
target_link_libraries(runglass_planted PRIVATE runglass_core GTest::gtest_main)
