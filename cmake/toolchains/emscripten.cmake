# Compiles to WebAssembly with the Emscripten of the conda environment $BPNN_EMSCRIPTEN, and runs the
# tests in Node.
file(GLOB emscripten "$ENV{BPNN_EMSCRIPTEN}/lib/emscripten-*")
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake")
# Emscripten states its implicit folders instead of letting CMake detect them.
list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)

# By default nothing can catch an exception, memory is limited to 16 MB, and the stack to 64 KB.
string(APPEND CMAKE_CXX_FLAGS_INIT " -fwasm-exceptions")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB")
