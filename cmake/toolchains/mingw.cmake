# Cross-compiles for 64-bit Windows with Debian's MinGW-w64, and runs the tests under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
include("${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake")

# An object file of the usual format holds too few sections for an unoptimised build.
string(APPEND CMAKE_CXX_FLAGS_INIT " -Wa,-mbig-obj")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# Wine keeps its files in the build folder, does not offer to install .NET or a browser, and needs a
# UTF-8 locale for names outside ASCII.
set(CMAKE_CROSSCOMPILING_EMULATOR env "WINEPREFIX=${CMAKE_BINARY_DIR}/wine"
  "WINEDLLOVERRIDES=mscoree,mshtml=" WINEDEBUG=-all LC_ALL=C.UTF-8 wine)
