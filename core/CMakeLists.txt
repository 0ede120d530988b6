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

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wire/protocols.inc)
file(STRINGS wire/protocols.inc RUNGLASS_PROTOCOLS REGEX "^RUNGLASS_PROTOCOL")
list(TRANSFORM RUNGLASS_PROTOCOLS REPLACE ".*\"(.+)\".*" "\\1")
set(RUNGLASS_PROTOCOLS ${RUNGLASS_PROTOCOLS} PARENT_SCOPE)

add_library(runglass_settings INTERFACE)
target_include_directories(runglass_settings INTERFACE .)
target_compile_options(runglass_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# A new status or kind must not build until every switch over it names it.
target_compile_options(runglass_settings INTERFACE -Werror=switch)
if(EMSCRIPTEN)
  set(options -fno-exceptions -Oz -flto -fno-rtti -fno-c++-static-destructors -DNDEBUG)
else()
  set(options -fno-exceptions -Og)
  target_compile_definitions(runglass_settings INTERFACE _GLIBCXX_ASSERTIONS)
endif()

# These files differ between the whole core and a build for one protocol. See base/build.hpp.
set(varying ${CMAKE_CURRENT_SOURCE_DIR}/engine/engine.cpp ${CMAKE_CURRENT_SOURCE_DIR}/wire/registry.cpp)
file(GLOB_RECURSE common CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM common ${varying})

add_library(runglass_common OBJECT ${common})
target_link_libraries(runglass_common PUBLIC runglass_settings)
target_include_directories(runglass_common SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/include)
target_compile_options(runglass_common PRIVATE ${options})

function(add_core name only_protocol serves)
  add_library(${name} STATIC ${varying})
  target_link_libraries(${name} PUBLIC runglass_settings PRIVATE runglass_common)
  target_compile_options(${name} PRIVATE ${options})
  target_compile_definitions(${name} PRIVATE RUNGLASS_ONLY_PROTOCOL="${only_protocol}" RUNGLASS_SERVES=${serves})
endfunction()

add_core(runglass_core "" true)

if(EMSCRIPTEN)
  add_core(runglass_core_page "" false)
  foreach(protocol IN LISTS RUNGLASS_PROTOCOLS)
    add_core(runglass_core_${protocol} ${protocol} false)
  endforeach()
  # The module is built for size. These files run for every byte or event of a stream, and measurably need more speed.
  set(fast base/ascii.cpp base/buffer.cpp base/byte_search.cpp base/json_lookup.cpp base/json_sequence.cpp
           base/json_tokens.cpp base/shared_text.cpp base/utf8.cpp wire/framing.cpp)
  set_source_files_properties(${fast} PROPERTIES COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON)
  # Reading these is most of what compiling a file costs. Not natively, where clang-tidy could not read GCC's result.
  target_precompile_headers(runglass_common PRIVATE <algorithm> <array> <functional> <map> <memory> <optional> <span>
                            <string> <unordered_map> <variant> <vector>)
endif()
