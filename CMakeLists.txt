cmake_minimum_required(VERSION 3.22)

file(READ include/bpnn/core/version.hpp version_header)
string(REGEX MATCH "MAJOR ([0-9]+).*MINOR ([0-9]+).*PATCH ([0-9]+)" _ "${version_header}")
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "The first macOS with std::to_chars for double")
endif()
project(bpnn VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3}
  DESCRIPTION "Backpropagation networks in C++20" LANGUAGES CXX)

option(BPNN_USE_BLAS "Send very large matrix products to BLAS, through xtensor-blas" ON)

include(GNUInstallDirs)
include(cmake/bpnnDependencies.cmake)
if(bpnn_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${bpnn_NOT_FOUND_MESSAGE}")
endif()

add_library(bpnn INTERFACE)
add_library(bpnn::bpnn ALIAS bpnn)
target_include_directories(bpnn INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(bpnn INTERFACE cxx_std_20)
target_link_libraries(bpnn INTERFACE xtensor Threads::Threads
  $<TARGET_NAME_IF_EXISTS:bpnn::utf8proc> $<TARGET_NAME_IF_EXISTS:FastFloat::fast_float>)
if(BPNN_USE_BLAS)
  # On the target, so that it holds even if the user includes xtensor-blas before bpnn.
  target_compile_definitions(bpnn INTERFACE HAVE_CBLAS=1)
  target_link_libraries(bpnn INTERFACE xtensor-blas BLAS::BLAS)
else()
  target_compile_definitions(bpnn INTERFACE BPNN_USE_BLAS=0)
endif()

add_library(bpnn_io INTERFACE)
add_library(bpnn::io ALIAS bpnn_io)
set_target_properties(bpnn_io PROPERTIES EXPORT_NAME io)
target_link_libraries(bpnn_io INTERFACE bpnn nlohmann_json::nlohmann_json FastFloat::fast_float
  bpnn::utf8proc Iconv::Iconv)
include(cmake/onnx.cmake)
include(cmake/compiled.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BPNN_BUILD_COMPILED "Build and install the static library bpnn::compiled" OFF)
option(BUILD_TESTING "Build the tests" ON)
option(BPNN_BUILD_EXAMPLES "Build the examples" ON)
option(BPNN_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/development.cmake)
include(cmake/install.cmake)
include(cmake/packages.cmake)
if(BUILD_TESTING)
  enable_testing()
endif()
if(BPNN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
if(BPNN_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
