# Emscripten's own ES module names its wasm file by import.meta.url, which breaks bundlers and CommonJS.
# So the plain script is wrapped in a function, and the caller makes the instance.
set(glue ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT ${glue}/open.js CONTENT "export default function (Module) {\n")
file(CONFIGURE OUTPUT ${glue}/hook.js CONTENT "instantiateSync = (_, imports) => [Module['instantiate'](imports)];\n")
file(CONFIGURE OUTPUT ${glue}/close.js CONTENT "\nreturn Module;\n}\n")
set(hook --pre-js=${glue}/hook.js)
set(trim ${CMAKE_CURRENT_SOURCE_DIR}/unused_runtime.js)

# The .cpp files of a folder, compiled once for every module that has them. Further arguments are compile options.
function(add_bindings name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name}_bindings OBJECT ${sources})
  target_link_libraries(${name}_bindings PUBLIC runglass_core)
  target_compile_options(${name}_bindings PUBLIC -Oz -flto -fno-exceptions ${ARGN})
endfunction()

# A module holds only as much of the core as its bindings reach. Further arguments are link options.
function(add_module name bindings)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${bindings})
  target_link_options(${name} PRIVATE
    -Oz -flto -fno-exceptions -Wno-version-check --no-entry -lembind
    --extern-pre-js=${glue}/open.js --extern-post-js=${glue}/close.js
    -sENVIRONMENT=web -sFILESYSTEM=0 -sWASM_ASYNC_COMPILATION=0 -sINCOMING_MODULE_JS_API=[]
    -sDYNAMIC_EXECUTION=0 -sMALLOC=emmalloc
    -Wl,-mllvm,-inline-threshold=-20 # For size, as in core/CMakeLists.txt.
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString
    -sTEXTDECODER=1 # Jest's jsdom has none.
    ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/modules LINK_DEPENDS ${trim})
endfunction()

# For bindings that pass only numbers and strings. The library must come after embind's, which it overrides.
set(light_compile "SHELL:-mllvm -inline-threshold=-15" -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
set(light -fno-rtti --js-library=${trim})
set(smallest ${light} ${hook} -sBINARYEN_EXTRA_PASSES=--skip-pass=memory-packing,--converge,-Oz,--reorder-functions)

add_bindings(main . ${light_compile})
add_module(runglass main_bindings ${smallest})
# For /slim. See core/base/build.hpp.
foreach(protocol ai-sdk ag-ui native openai-chat openai-responses anthropic langgraph)
  add_module(${protocol} main_bindings ${smallest})
  target_sources(${protocol} PRIVATE ../core/engine/engine.cpp ../core/wire/registry.cpp)
  target_compile_definitions(${protocol} PRIVATE RUNGLASS_ONLY_PROTOCOL="${protocol}" NDEBUG)
endforeach()

# The sentence gate is optional. Pages that cannot compile its module have it in the JavaScript build.
add_bindings(gate gate ${light_compile})
add_module(gate gate_bindings ${light} ${hook})
add_module(nowasm "main_bindings;gate_bindings" ${light} -sWASM=0)

# What a chat page never uses.
add_bindings(inspect inspect)
add_module(inspect inspect_bindings ${hook})
# What the optional trust entries use. It is apart, so that their pages do not load a second engine.
add_bindings(trust trust)
add_module(trust trust_bindings ${hook})
