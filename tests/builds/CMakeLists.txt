# Programs that each need their own compiler flags or libraries.
list(APPEND BPNN_TEST_PROGRAMS blas unsafe_math both_forms)

if(BPNN_USE_BLAS)
  add_test_program(blas HEADER_ONLY SOURCES blas.cpp)
endif()

if(BPNN_TESTED_TARGET STREQUAL bpnn::compiled)
  add_library(header_only OBJECT header_only.cpp)
  target_link_libraries(header_only PRIVATE bpnn::io $<TARGET_NAME_IF_EXISTS:bpnn::onnx>)
  target_compile_options(header_only PRIVATE ${unoptimised})
  add_test_program(both_forms SOURCES both_forms.cpp LINK header_only)
endif()

# The tests of the kernels again, with other flags and with the tests of `name`.cpp.
function(add_kernel_build name)
  add_executable(test_${name} ${name}.cpp)
  target_link_libraries(test_${name} PRIVATE test_main bpnn::bpnn)
  target_compile_options(test_${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Nothing is inlined here, so vectors cross between functions built for different processors.
add_kernel_build(unoptimised -O0 $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-march=x86-64>)
add_kernel_build(plain_cpp -O0 -DBPNN_PLAIN_CPP -DBPNN_USE_BLAS=0)

# Flags that clang++ gives the library no way to detect must leave its functions right.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_test_program(unsafe_math HEADER_ONLY SOURCES unsafe_math.cpp)
  target_compile_options(test_unsafe_math PRIVATE -O2 -ffast-math -fno-finite-math-only)
endif()
