# Compiles to WebAssembly with the Emscripten of the conda environment $BPNN_EMSCRIPTEN, and runs the
# tests in Node.
file(GLOB emscripten "$ENV{BPNN_EMSCRIPTEN}/lib/emscripten-*")
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake")

# By default nothing can catch an exception, and memory is limited to 16 MB.
string(APPEND CMAKE_CXX_FLAGS_INIT " -fwasm-exceptions")
set(CMAKE_EXE_LINKER_FLAGS_INIT -sALLOW_MEMORY_GROWTH)
