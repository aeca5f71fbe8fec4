# Settings for our own programs. None of them reaches a user's.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)

macro(bpnn_require name debian conda switch)
  bpnn_find(${name} ${debian} ${conda})
  if(bpnn_NOT_FOUND_MESSAGE)
    message(FATAL_ERROR "${bpnn_NOT_FOUND_MESSAGE}Or do without: -D${switch}=OFF")
  endif()
endmacro()

# Parses bpnn.hpp once for all the programs that include it.
function(bpnn_share_header target)
  if(NOT TARGET shared_header)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/shared_header.cpp" CONTENT "")
    add_library(shared_header OBJECT "${PROJECT_BINARY_DIR}/shared_header.cpp")
    target_link_libraries(shared_header PRIVATE bpnn::bpnn)
    target_precompile_headers(shared_header PRIVATE <bpnn/bpnn.hpp>)
  endif()
  target_precompile_headers(${target} REUSE_FROM shared_header)
endfunction()
