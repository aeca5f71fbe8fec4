bpnn_require(benchmark libbenchmark-dev benchmark BPNN_BUILD_BENCHMARKS)

# `fann` names the FANN library of the right precision. Without it, its rows are left out.
function(add_benchmark name fann)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE bpnn::bpnn benchmark::benchmark_main)
  find_library(${fann}_LIBRARY ${fann})
  if(${fann}_LIBRARY)
    target_link_libraries(${name} PRIVATE ${${fann}_LIBRARY})
    target_compile_definitions(${name} PRIVATE BPNN_HAVE_FANN)
  endif()
endfunction()

add_benchmark(bench_double doublefann heart.cpp online.cpp)
add_benchmark(bench_float floatfann batch.cpp prediction.cpp)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_benchmark(bench_portable doublefann heart.cpp)
  target_compile_options(bench_portable PRIVATE -O2 -march=x86-64)
endif()

bpnn_require(CLI11 libcli11-dev cli11 BPNN_BUILD_BENCHMARKS)
add_executable(accuracy accuracy.cpp)
target_link_libraries(accuracy PRIVATE bpnn::io CLI11::CLI11)
