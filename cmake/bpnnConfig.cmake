# As they were when bpnn was installed.
set(BPNN_USE_BLAS @BPNN_USE_BLAS@)
set(bpnn_built_for "@CMAKE_SYSTEM_NAME@ @CMAKE_SYSTEM_PROCESSOR@ with pointers of @CMAKE_SIZEOF_VOID_P@ bytes")

include("${CMAKE_CURRENT_LIST_DIR}/bpnnDependencies.cmake")
if(NOT bpnn_NOT_FOUND_MESSAGE)
  include("${CMAKE_CURRENT_LIST_DIR}/bpnnTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/onnx.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/components.cmake")
endif()
if(bpnn_NOT_FOUND_MESSAGE)
  set(bpnn_FOUND FALSE)
endif()
