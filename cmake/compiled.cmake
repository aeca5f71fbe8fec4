# The target bpnn::compiled: bpnn::io, with all that is no template built once. It is built only if
# it is linked, or is to be installed.

if(bpnn_io_remedy)
  # Only a project that links it fails, and CMake's message then shows this name.
  add_library(bpnn_compiled INTERFACE)
  add_library(bpnn::compiled ALIAS bpnn_compiled)
  target_link_libraries(bpnn_compiled INTERFACE bpnn::needs_nlohmann_json_fast_float_and_utf8proc_first)
  return()
endif()

add_library(bpnn_compiled STATIC cmake/compiled.cpp)
add_library(bpnn::compiled ALIAS bpnn_compiled)
set_target_properties(bpnn_compiled PROPERTIES EXPORT_NAME compiled OUTPUT_NAME bpnn
  POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF EXCLUDE_FROM_ALL ON)
target_link_libraries(bpnn_compiled PUBLIC bpnn_io)
target_compile_definitions(bpnn_compiled PUBLIC BPNN_COMPILED PRIVATE BPNN_BUILDING_LIBRARY)
if(TARGET bpnn::onnx)
  target_include_directories(bpnn_compiled SYSTEM PRIVATE "${BPNN_PROTOZERO_INCLUDE_DIR}")
  target_compile_definitions(bpnn_compiled PUBLIC BPNN_COMPILED_WITH_ONNX BPNN_HAS_ONNX)
endif()

# These follow the flags of the build type, and so hold in a Debug build too.
if(MSVC)
  string(REPLACE "/RTC1" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")  # it forbids /O2
  target_compile_options(bpnn_compiled PRIVATE /O2 /Ob2 /fp:precise /bigobj)
else()
  target_compile_options(bpnn_compiled PRIVATE -O2 -fno-lto -fno-fast-math
    $<$<CXX_COMPILER_ID:GNU>:-finline>)
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Without this, position-independent code does not inline the library's own functions.
  target_compile_options(bpnn_compiled PRIVATE -fno-semantic-interposition)
  add_custom_command(TARGET bpnn_compiled POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
      "-DLIBRARY=$<TARGET_FILE:bpnn_compiled>" -P "${CMAKE_CURRENT_LIST_DIR}/own_copies.cmake")
endif()
