# The optional target bpnn::onnx, for this build and for find_package(bpnn). It is defined wherever
# protozero is found, so an installed bpnn does not depend on what its builder had.

find_path(BPNN_PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp DOC "The headers of protozero")
mark_as_advanced(BPNN_PROTOZERO_INCLUDE_DIR)

# CMake finds headers in /usr/include, but never names that folder to the compiler, and a compiler
# from conda-forge does not search it.
function(bpnn_check_protozero)
  include(CheckIncludeFileCXX)
  set(CMAKE_REQUIRED_INCLUDES "${BPNN_PROTOZERO_INCLUDE_DIR}")
  set(CMAKE_REQUIRED_QUIET ON)
  if(NOT BPNN_PROTOZERO_IS_USABLE)
    unset(BPNN_PROTOZERO_IS_USABLE CACHE)  # the folder may have been corrected since
  endif()
  check_include_file_cxx(protozero/version.hpp BPNN_PROTOZERO_IS_USABLE)
endfunction()
if(BPNN_PROTOZERO_INCLUDE_DIR)
  bpnn_check_protozero()
endif()

if(BPNN_PROTOZERO_INCLUDE_DIR AND BPNN_PROTOZERO_IS_USABLE AND NOT TARGET bpnn::onnx)
  if(TARGET bpnn_io)  # as a subproject, whose parent must see it
    add_library(bpnn::onnx INTERFACE IMPORTED GLOBAL)
  else()
    add_library(bpnn::onnx INTERFACE IMPORTED)
  endif()
  set_target_properties(bpnn::onnx PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS BPNN_HAS_ONNX
    INTERFACE_INCLUDE_DIRECTORIES "${BPNN_PROTOZERO_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES bpnn::io)
endif()
