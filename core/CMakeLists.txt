if(NOT NLOHMANN_JSON_INCLUDE)
  # It is only headers, so the host's copy also serves a wasm build.
  find_package(nlohmann_json 3.11 CONFIG QUIET NO_CMAKE_FIND_ROOT_PATH)
  if(NOT nlohmann_json_FOUND)
    message(FATAL_ERROR "nlohmann_json 3.11 or later was not found. Install it (nlohmann-json3-dev with apt, "
                        "nlohmann-json with Homebrew or vcpkg), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  get_target_property(json_folders nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
  list(GET json_folders 0 NLOHMANN_JSON_INCLUDE)
endif()
# Only nlohmann's own folder goes on the include path: its neighbours may be the host's C headers.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/include)
file(CREATE_LINK ${NLOHMANN_JSON_INCLUDE}/nlohmann ${CMAKE_BINARY_DIR}/include/nlohmann SYMBOLIC)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(runglass_core STATIC ${sources})
target_include_directories(runglass_core PUBLIC .)
target_include_directories(runglass_core SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/include)
target_compile_options(runglass_core PUBLIC -Wall -Wextra -Wno-missing-field-initializers PRIVATE -fno-exceptions)

if(EMSCRIPTEN)
  target_compile_options(runglass_core PRIVATE -Oz -flto -fno-rtti -fno-c++-static-destructors -DNDEBUG)
  # Reading these is most of what compiling a file costs. Not natively, where clang-tidy could not read GCC's result.
  target_precompile_headers(runglass_core PRIVATE <algorithm> <array> <map> <memory> <optional> <span> <string>
                            <variant> <vector>)
  # The module is built for size, but for the files that a folder's hot.txt names.
  # Even -Oz inlines more than gzip can take back.
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-mllvm;-inline-threshold=-15")
  file(GLOB hot_lists CONFIGURE_DEPENDS */hot.txt)
  foreach(list IN LISTS hot_lists)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
    get_filename_component(folder ${list} DIRECTORY)
    file(STRINGS ${list} names)
    list(TRANSFORM names PREPEND ${folder}/)
    set_source_files_properties(${names} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
else()
  target_compile_definitions(runglass_core PUBLIC _GLIBCXX_ASSERTIONS)
  target_compile_options(runglass_core PRIVATE -Og)
endif()
