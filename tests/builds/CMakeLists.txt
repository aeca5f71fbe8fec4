# Programs that each need their own compiler flags or libraries.
list(APPEND BPNN_TEST_PROGRAMS blas unsafe_math)

if(BPNN_USE_BLAS)
  add_test_program(blas SOURCES blas.cpp)
endif()

# Flags that clang++ gives the library no way to detect must leave its functions right.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_test_program(unsafe_math SOURCES unsafe_math.cpp)
  target_compile_options(test_unsafe_math PRIVATE -O2 -ffast-math -fno-finite-math-only)
endif()
