# Emscripten's own ES module names its wasm file by import.meta.url, which breaks bundlers and CommonJS. So the plain
# script is wrapped in a function, and the caller makes the instance through Emscripten's `instantiateWasm` hook.
set(wrapper ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT ${wrapper}/open.js CONTENT "export default function (Module) {\n")
file(CONFIGURE OUTPUT ${wrapper}/close.js CONTENT "\nreturn Module;\n}\n")

set(options -Oz -flto -fno-exceptions -fno-rtti)

# The .cpp files of a folder, compiled once for every module that has them.
function(add_bindings name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name}_bindings OBJECT ${sources})
  target_link_libraries(${name}_bindings PRIVATE runglass_settings)
  target_compile_options(${name}_bindings PRIVATE ${options})
  target_compile_definitions(${name}_bindings PRIVATE NDEBUG EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
endfunction()

# A module holds only as much of the core as its bindings reach. Further arguments are link options.
function(add_module name libraries)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${libraries})
  target_link_options(${name} PRIVATE
    ${options} -Wno-version-check --no-entry -lembind
    --extern-pre-js=${wrapper}/open.js --extern-post-js=${wrapper}/close.js
    -sENVIRONMENT=web -sFILESYSTEM=0 -sINCOMING_MODULE_JS_API=instantiateWasm
    -sDYNAMIC_EXECUTION=0 -sMALLOC=emmalloc
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB
    -sTEXTDECODER=1 # Jest's jsdom has none.
    ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/modules)
endfunction()

# A module with TypeScript types for its bindings, in NAME.d.ts.
function(add_typed_module name folder core)
  add_bindings(${name} ${folder})
  add_module(${name} "${name}_bindings;${core}" --emit-tsd=${name}.d.ts)
endfunction()

add_typed_module(runglass . runglass_core_page)
target_link_options(runglass_bindings INTERFACE -Wl,--wrap=strtod) # See numbers.cpp.
# For the server kit, which leads threads.
add_module(server "runglass_bindings;runglass_core")
# The sentence gate is optional.
add_typed_module(gate gate runglass_core)
# What a chat page never uses.
add_typed_module(inspect inspect runglass_core)
# What the optional trust entries use. It is apart, so that their pages do not load a second engine.
add_typed_module(trust trust runglass_core)

# For pages and servers that may not compile wasm. Pages find the gate here too.
add_module(nowasm "runglass_bindings;gate_bindings;runglass_core" -sWASM=0 -sWASM_ASYNC_COMPILATION=0)

# For runglass/slim, which runs any of these with the JavaScript of the main module.
foreach(protocol IN LISTS RUNGLASS_PROTOCOLS)
  add_module(${protocol} "runglass_bindings;runglass_core_${protocol}")
endforeach()
