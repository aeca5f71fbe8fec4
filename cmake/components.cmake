# Checks the COMPONENTS of find_package(bpnn). Each sets bpnn_NAME_FOUND, and a required one that is
# absent adds its remedy to bpnn_NOT_FOUND_MESSAGE.

function(bpnn_check_component component)
  set(remedy "")
  if(component MATCHES "^(io|onnx|compiled)$")
    set(remedy "${bpnn_io_remedy}")
  endif()
  if(NOT component MATCHES "^(bpnn|io|onnx|compiled)$")
    set(remedy "bpnn has no component ${component}: ask for compiled, io or onnx.\n")
  elseif(component STREQUAL "onnx" AND NOT TARGET bpnn::onnx)
    string(APPEND remedy
      "bpnn::onnx needs protozero: install libprotozero-dev (Debian) or protozero (conda-forge).\n")
  elseif(component STREQUAL "compiled" AND NOT TARGET bpnn::compiled)
    string(APPEND remedy "This bpnn is header-only: install it again with -DBPNN_BUILD_COMPILED=ON, "
      "or link bpnn::io.\n")
  elseif(component STREQUAL "compiled" AND NOT bpnn_built_for STREQUAL
      "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} with pointers of ${CMAKE_SIZEOF_VOID_P} bytes")
    string(APPEND remedy "This bpnn::compiled is for ${bpnn_built_for}: build it again with your "
      "toolchain, or link bpnn::io.\n")
  endif()
  set(bpnn_remedy "${remedy}" PARENT_SCOPE)
endfunction()

foreach(bpnn_component IN LISTS bpnn_FIND_COMPONENTS)
  bpnn_check_component(${bpnn_component})
  string(COMPARE EQUAL "${bpnn_remedy}" "" bpnn_${bpnn_component}_FOUND)
  if(bpnn_FIND_REQUIRED_${bpnn_component})
    string(APPEND bpnn_NOT_FOUND_MESSAGE "${bpnn_remedy}")
  endif()
endforeach()
