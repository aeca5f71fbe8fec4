bpnn_require(benchmark libbenchmark-dev benchmark BPNN_BUILD_BENCHMARKS)
bpnn_require(CLI11 libcli11-dev cli11 BPNN_BUILD_BENCHMARKS)
bpnn_require(nlohmann_json nlohmann-json3-dev nlohmann_json BPNN_BUILD_BENCHMARKS)

# `fann` names the FANN library of the right precision. Without it, its rows are left out.
function(add_benchmark name fann)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${name} PRIVATE bpnn::bpnn benchmark::benchmark_main)
  find_library(${fann}_LIBRARY ${fann})
  if(${fann}_LIBRARY)
    target_link_libraries(${name} PRIVATE ${${fann}_LIBRARY})
    target_compile_definitions(${name} PRIVATE BPNN_HAVE_FANN)
  endif()
endfunction()

add_benchmark(bench_double doublefann heart.cpp online.cpp solver.cpp)
add_benchmark(bench_float floatfann batch.cpp prediction.cpp)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_benchmark(bench_portable doublefann heart.cpp)
  target_compile_options(bench_portable PRIVATE -O2 -march=x86-64)
endif()

set(BPNN_FASHION_MNIST /usr/share/datasets/fashion-mnist CACHE PATH "The Fashion-MNIST files")
find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  target_sources(bench_float PRIVATE fashion.cpp)
  target_link_libraries(bench_float PRIVATE ZLIB::ZLIB)
  target_compile_definitions(bench_float PRIVATE BPNN_FASHION_MNIST="${BPNN_FASHION_MNIST}")
endif()

add_executable(accuracy accuracy.cpp)
target_link_libraries(accuracy PRIVATE bpnn::io CLI11::CLI11)

# BPNN_PEERS is a conda environment that holds mlpack.
if(BPNN_PEERS)
  add_executable(bench_mlpack EXCLUDE_FROM_ALL peers/mlpack.cpp)
  target_include_directories(bench_mlpack SYSTEM PRIVATE "${BPNN_PEERS}/include")
  target_compile_options(bench_mlpack PRIVATE -O3)
  target_compile_definitions(bench_mlpack PRIVATE NDEBUG ARMA_NO_DEBUG ARMA_DONT_USE_WRAPPER)
  target_link_libraries(bench_mlpack PRIVATE benchmark::benchmark_main BLAS::BLAS LAPACK::LAPACK)
endif()
