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

# FindBLAS looks for the Fortran interface, but xtensor-blas calls the C one.
function(bpnn_check_cblas)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES BLAS::BLAS)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("extern \"C\" void cblas_dgemm(); int main() { cblas_dgemm(); }"
    BPNN_HAS_CBLAS)
  if(NOT BPNN_HAS_CBLAS)
    unset(BPNN_HAS_CBLAS CACHE)  # so that it is checked again after the remedy
    set(bpnn_NOT_FOUND_MESSAGE "${bpnn_NOT_FOUND_MESSAGE}bpnn needs a BLAS with CBLAS, and \
${BLAS_LIBRARIES} has none: install libopenblas-dev (Debian) or openblas (conda-forge) and configure \
with -DBLA_VENDOR=OpenBLAS, or build bpnn with -DBPNN_USE_BLAS=OFF.\n" PARENT_SCOPE)
  endif()
endfunction()

# A parent project may have its own copy of a library, and two must not meet in one program.
bpnn_find(Threads libc6-dev gxx)
if(NOT TARGET xtensor)
  bpnn_find(xtensor libxtensor-dev xtensor)
endif()
if(BPNN_USE_BLAS)
  bpnn_find(BLAS libopenblas-dev openblas)
  if(BLAS_FOUND)
    bpnn_check_cblas()
  endif()
  if(NOT TARGET xtensor-blas)
    bpnn_find(xtensor-blas libxtensor-blas-dev xtensor-blas)
  endif()
endif()

# Only bpnn::io needs these, so their absence is an error only for those who ask for that.
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json QUIET)
endif()
if(NOT TARGET FastFloat::fast_float)
  find_package(FastFloat QUIET)
endif()
