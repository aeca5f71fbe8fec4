# Finds the library's dependencies, for this build and for find_package(bpnn). If one is missing,
# bpnn_NOT_FOUND_MESSAGE says what to install.

set(bpnn_NOT_FOUND_MESSAGE "")

macro(bpnn_find name debian conda)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    string(APPEND bpnn_NOT_FOUND_MESSAGE
      "bpnn needs ${name}: install ${debian} (Debian) or ${conda} (conda-forge).\n")
  endif()
endmacro()

bpnn_find(Threads libc6-dev gxx)
bpnn_find(xtensor libxtensor-dev xtensor)
if(BPNN_USE_BLAS)
  bpnn_find(BLAS libopenblas-dev openblas)
  bpnn_find(xtensor-blas libxtensor-blas-dev xtensor-blas)
endif()

# Only bpnn::io needs these, so their absence is an error only for those who ask for that.
if("io" IN_LIST bpnn_FIND_COMPONENTS)
  bpnn_find(nlohmann_json nlohmann-json3-dev nlohmann_json)
  bpnn_find(FastFloat libfast-float-dev fast_float)
else()
  find_package(nlohmann_json QUIET)
  find_package(FastFloat QUIET)
endif()
