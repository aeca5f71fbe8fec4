# A user's project. The package test writes the README's program beside the build folder.
cmake_minimum_required(VERSION 3.22)
project(user CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(BPNN_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(bpnn SOURCE_DIR "${BPNN_CHECKOUT}")
  FetchContent_MakeAvailable(bpnn)
else()
  find_package(bpnn 0.1 REQUIRED)  # as a program written for the first release asks
endif()

add_executable(readme "${CMAKE_BINARY_DIR}/../readme.cpp")
target_link_libraries(readme bpnn::bpnn)

add_executable(two_files with_xsimd.cpp without_xsimd.cpp)
target_link_libraries(two_files bpnn::io)
set_source_files_properties(with_xsimd.cpp PROPERTIES COMPILE_OPTIONS -march=native)

add_library(mistakes OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
target_link_libraries(mistakes bpnn::bpnn)

add_library(fast_math OBJECT EXCLUDE_FROM_ALL without_xsimd.cpp)
target_link_libraries(fast_math bpnn::bpnn)
target_compile_options(fast_math PRIVATE -ffast-math)
