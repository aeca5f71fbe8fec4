# The module bpnn._core. pip runs this file, as pyproject.toml tells it to.
cmake_minimum_required(VERSION 3.22)
project(bpnn_python CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# An installed bpnn saves compiling it, but is taken only if named, since it may be an older one.
if(bpnn_ROOT)
  find_package(bpnn REQUIRED COMPONENTS compiled PATHS "${bpnn_ROOT}" NO_DEFAULT_PATH)
else()
  add_subdirectory(../.. bpnn)
  get_directory_property(remedy DIRECTORY ../.. DEFINITION bpnn_io_remedy)
  if(remedy)
    message(FATAL_ERROR "${remedy}")
  endif()
endif()

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS src/module.cpp)
target_link_libraries(_core PRIVATE bpnn::compiled)
if(NOT MSVC)
  target_compile_options(_core PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
endif()
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _core LIBRARY DESTINATION bpnn)
install(FILES ../../LICENSE DESTINATION bpnn)
