set(BPNN_USE_BLAS @BPNN_USE_BLAS@)  # as it was when bpnn was installed
include("${CMAKE_CURRENT_LIST_DIR}/bpnnDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/onnx.cmake")
if(bpnn_NOT_FOUND_MESSAGE)
  set(bpnn_FOUND FALSE)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/bpnnTargets.cmake")
