# Emscripten's own ES module names its wasm file by import.meta.url, which breaks bundlers and CommonJS.
# So the plain script is wrapped in a function, and the caller makes the instance.
set(glue ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT ${glue}/open.js CONTENT "export default function (Module) {\n")
file(CONFIGURE OUTPUT ${glue}/hook.js CONTENT "instantiateSync = (_, imports) => [Module['instantiate'](imports)];\n")
file(CONFIGURE OUTPUT ${glue}/close.js CONTENT "\nreturn Module;\n}\n")

# A module holds only as much of the core as the bindings in its folder reach. Further arguments are link options.
function(add_module name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE runglass_core embind)
  target_compile_options(${name} PRIVATE -Oz -flto -fno-exceptions)
  target_link_options(${name} PRIVATE
    -Oz -flto -fno-exceptions -Wno-version-check --no-entry
    --extern-pre-js=${glue}/open.js --extern-post-js=${glue}/close.js
    -sENVIRONMENT=web -sFILESYSTEM=0 -sWASM_ASYNC_COMPILATION=0 -sINCOMING_MODULE_JS_API=[]
    -sDYNAMIC_EXECUTION=0 -sMALLOC=emmalloc
    -Wl,-mllvm,-inline-threshold=-20 # Even -Oz inlines more across files than gzip can take back.
    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=512KB
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString
    -sTEXTDECODER=1 # Jest's jsdom has none.
    ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/modules)
endfunction()

set(trim ${CMAKE_CURRENT_SOURCE_DIR}/unused_runtime.js)
add_module(runglass ${CMAKE_CURRENT_SOURCE_DIR} --js-library=${trim} --pre-js=${glue}/hook.js
           -sBINARYEN_EXTRA_PASSES=--converge,-Oz,--reorder-functions)
# The same, as JavaScript.
add_module(nowasm ${CMAKE_CURRENT_SOURCE_DIR} --js-library=${trim} -sWASM=0)
# The sentence gate is optional. Pages that cannot compile its module have it in the JavaScript build.
add_module(gate ${CMAKE_CURRENT_SOURCE_DIR}/gate --js-library=${trim} --pre-js=${glue}/hook.js)
target_sources(nowasm PRIVATE gate/gate_bindings.cpp)
set_target_properties(runglass nowasm gate PROPERTIES LINK_DEPENDS ${trim})
# What a chat page never uses.
add_module(inspect ${CMAKE_CURRENT_SOURCE_DIR}/inspect --pre-js=${glue}/hook.js)
# What the optional trust entries use. It is apart, so that their pages do not load a second engine.
add_module(trust ${CMAKE_CURRENT_SOURCE_DIR}/trust --pre-js=${glue}/hook.js)
