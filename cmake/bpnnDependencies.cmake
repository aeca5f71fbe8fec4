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

# Only bpnn::io and text need these, so their absence is an error only for those who ask for that.
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json QUIET)
endif()
if(NOT TARGET FastFloat::fast_float)
  find_package(FastFloat QUIET)
endif()
if(NOT TARGET Iconv::Iconv)
  find_package(Iconv QUIET)
endif()
if(NOT TARGET utf8proc::utf8proc AND NOT TARGET utf8proc)  # Debian's has no files for CMake
  find_path(BPNN_UTF8PROC_INCLUDE_DIR utf8proc.h DOC "The header of utf8proc")
  find_library(BPNN_UTF8PROC_LIBRARY NAMES utf8proc utf8proc_static DOC "The library utf8proc")
  mark_as_advanced(BPNN_UTF8PROC_INCLUDE_DIR BPNN_UTF8PROC_LIBRARY)
endif()
if(NOT TARGET bpnn::utf8proc)
  if(TARGET utf8proc::utf8proc OR TARGET utf8proc)
    add_library(bpnn::utf8proc INTERFACE IMPORTED GLOBAL)
    target_link_libraries(bpnn::utf8proc INTERFACE
      $<IF:$<TARGET_EXISTS:utf8proc::utf8proc>,utf8proc::utf8proc,utf8proc>)
  elseif(BPNN_UTF8PROC_INCLUDE_DIR AND BPNN_UTF8PROC_LIBRARY)
    add_library(bpnn::utf8proc INTERFACE IMPORTED GLOBAL)
    target_include_directories(bpnn::utf8proc INTERFACE "${BPNN_UTF8PROC_INCLUDE_DIR}")
    target_link_libraries(bpnn::utf8proc INTERFACE "${BPNN_UTF8PROC_LIBRARY}")
    if(BPNN_UTF8PROC_LIBRARY MATCHES "(utf8proc\\.a|_static\\.lib)$")  # or Windows would look for a DLL
      target_compile_definitions(bpnn::utf8proc INTERFACE UTF8PROC_STATIC)
    endif()
  endif()
endif()

# What to install for bpnn::io, or nothing if all is there.
set(bpnn_io_remedy "")
foreach(bpnn_needed IN ITEMS "nlohmann_json::nlohmann_json nlohmann_json nlohmann-json3-dev nlohmann_json"
    "FastFloat::fast_float FastFloat libfast-float-dev fast_float"
    "bpnn::utf8proc utf8proc libutf8proc-dev libutf8proc" "Iconv::Iconv iconv libc6-dev libiconv")
  string(REGEX MATCH "^(.+) (.+) (.+) (.+)$" bpnn_needed "${bpnn_needed}")
  if(NOT TARGET ${CMAKE_MATCH_1})
    string(APPEND bpnn_io_remedy "bpnn needs ${CMAKE_MATCH_2}: install ${CMAKE_MATCH_3} (Debian) or "
      "${CMAKE_MATCH_4} (conda-forge).\n")
  endif()
endforeach()
