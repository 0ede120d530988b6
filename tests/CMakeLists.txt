set(BUILD_GMOCK OFF CACHE BOOL "" FORCE)
set(INSTALL_GTEST OFF CACHE BOOL "" FORCE)
set(gtest_disable_pthreads ON CACHE BOOL "" FORCE)
add_subdirectory(${GOOGLETEST_SOURCES} googletest EXCLUDE_FROM_ALL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(runglass_tests ${sources})
target_include_directories(runglass_tests PRIVATE core)
target_link_libraries(runglass_tests PRIVATE runglass_core gtest_main)
if(EMSCRIPTEN)
  target_link_options(runglass_tests PRIVATE
    -O1 -Wno-version-check -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=512KB -sEXIT_RUNTIME)
  # The glue is CommonJS, and the package around the build folder is not.
  set_target_properties(runglass_tests PROPERTIES SUFFIX .cjs)
endif()

# Tests name their data files from the project's root.
add_test(NAME core COMMAND runglass_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_custom_target(check COMMAND runglass_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL)
