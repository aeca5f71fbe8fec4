# A user's project. The package test writes the README's program beside the build folder.
cmake_minimum_required(VERSION 3.22)
project(user CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(FORM bpnn CACHE STRING "The target that the README's program links")

if(OWN_XTENSOR)
  add_library(xtensor INTERFACE)
  target_compile_definitions(xtensor INTERFACE THE_PARENTS_XTENSOR)
endif()

if(BPNN_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(bpnn SOURCE_DIR "${BPNN_CHECKOUT}")
  FetchContent_MakeAvailable(bpnn)
else()
  find_package(bpnn 0.1 REQUIRED ${COMPONENTS})  # as a program written for the first release asks
endif()

add_library(readme_code OBJECT "${CMAKE_BINARY_DIR}/../readme.cpp")
set_target_properties(readme_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(readme_code bpnn::${FORM})
add_executable(readme)
target_link_libraries(readme readme_code)

if(FORM STREQUAL compiled)
  # Only position-independent code links into a shared library.
  add_library(plugin SHARED $<TARGET_OBJECTS:readme_code>)
  target_link_libraries(plugin bpnn::compiled)
endif()

add_library(with_xsimd with_xsimd.cpp)
target_link_libraries(with_xsimd PRIVATE bpnn::${FORM})
target_compile_options(with_xsimd PRIVATE -march=native)
add_executable(two_files without_xsimd.cpp)
target_link_libraries(two_files with_xsimd bpnn::io)

add_library(mistakes OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
target_link_libraries(mistakes bpnn::bpnn)

add_library(fast_math OBJECT EXCLUDE_FROM_ALL without_xsimd.cpp)
target_link_libraries(fast_math bpnn::bpnn)
target_compile_options(fast_math PRIVATE -ffast-math -E)  # the preprocessor refuses it
