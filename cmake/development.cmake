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
