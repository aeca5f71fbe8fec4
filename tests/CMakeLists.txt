bpnn_require(doctest doctest-dev doctest BUILD_TESTING)
bpnn_require(nlohmann_json nlohmann-json3-dev nlohmann_json BUILD_TESTING)

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS BPNN_SOURCE="${PROJECT_SOURCE_DIR}")

# Each source file becomes one CTest test. The files are compiled together, since they share most
# of their template instantiations.
function(add_test_program program)
  add_executable(${program} ${ARGN})
  set_target_properties(${program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${program} PRIVATE test_main bpnn::bpnn nlohmann_json::nlohmann_json)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    add_test(NAME ${name} COMMAND ${program} --source-file=*/${source})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endforeach()
endfunction()

add_library(count_allocations OBJECT support/allocations.cpp)

add_test_program(test_training library/gradients.cpp library/memory.cpp library/network.cpp
  library/regularisation.cpp library/restarts.cpp library/solvers.cpp library/training.cpp
  library/update_rules.cpp)
target_link_libraries(test_training PRIVATE count_allocations)
add_test_program(test_kernels library/kernels.cpp library/traces.cpp)
add_test_program(test_blas programs/blas.cpp)

if(BPNN_BUILD_EXAMPLES)
  add_test_program(test_examples programs/experiments.cpp)
  set(example_tests experiments)
  set_tests_properties(${example_tests} PROPERTIES
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:xor>")
  if(TARGET cluster)
    target_compile_definitions(test_examples PRIVATE BPNN_MPIEXEC="${MPIEXEC_EXECUTABLE}")
    # Open MPI by default refuses to run as root, or with more ranks than physical cores.
    set_tests_properties(experiments PROPERTIES ENVIRONMENT
      "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_btl=self,vader")
  endif()
endif()
