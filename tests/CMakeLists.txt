bpnn_require(doctest doctest-dev doctest BUILD_TESTING)
bpnn_require_io(BUILD_TESTING)
enable_language(C)  # for exported models

set(BPNN_TEST_PROGRAMS
  training fit defaults files tables kernels threads builds examples docs project
  CACHE STRING "The test programs to build")
set(BPNN_TESTED_TARGET bpnn::compiled CACHE STRING "The form of the library that they link")
set(BPNN_UNOPTIMISED_TESTS "" CACHE STRING "Those of them to build with ${unoptimised}, in half the time")

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_options(test_main PRIVATE ${unoptimised})
target_compile_definitions(test_main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  BPNN_SOURCE="${PROJECT_SOURCE_DIR}" BPNN_BUILD="${PROJECT_BINARY_DIR}"
  BPNN_CMAKE="${CMAKE_COMMAND}" BPNN_PREFIX="$<JOIN:${CMAKE_PREFIX_PATH},:>"
  BPNN_INSTALLS_COMPILED=$<BOOL:${BPNN_BUILD_COMPILED}>
  BPNN_COMPILER="${CMAKE_CXX_COMPILER}" BPNN_C_COMPILER="${CMAKE_C_COMPILER}")

# The names of a Windows object file's sections may take only 10 MB.
set(batch_size 0)
if(MINGW)
  set(batch_size 10)
endif()

# A program is made of the SOURCES, or else of the folder of its name. Each source file becomes one
# CTest test. The files are compiled together, since they share most template instantiations.
# It links BPNN_TESTED_TARGET, unless it is HEADER_ONLY.
function(add_test_program name)
  if(NOT name IN_LIST BPNN_TEST_PROGRAMS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADER_ONLY" "" "SOURCES;LINK;PROPERTIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp")
  endif()
  add_executable(test_${name} ${arg_SOURCES})
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size}
    UNITY_BUILD_UNIQUE_ID BPNN_FILE_ID)
  target_link_libraries(test_${name} PRIVATE test_main ${arg_LINK}
    $<IF:$<BOOL:${arg_HEADER_ONLY}>,bpnn::io,${BPNN_TESTED_TARGET}>)
  set(group optimised)
  if(name IN_LIST BPNN_UNOPTIMISED_TESTS)
    target_compile_options(test_${name} PRIVATE ${unoptimised})
    set(group unoptimised)
  endif()
  if(BPNN_BUILD_EXAMPLES AND BPNN_TESTED_TARGET STREQUAL bpnn::compiled AND NOT arg_HEADER_ONLY)
    share_parsed_headers(test_${name} ${group})
  endif()
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source STEM stem)
    add_test(NAME ${stem} COMMAND test_${name} --source-file=*/${stem}.cpp)
    set_tests_properties(${stem} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 "
      ${arg_PROPERTIES})
  endforeach()
endfunction()

add_library(count_allocations OBJECT EXCLUDE_FROM_ALL support/allocations.cpp)

add_test_program(training LINK count_allocations)
# Fits with the defaults need an optimised library. They share a program with the other tests of fit.
file(GLOB fit_sources CONFIGURE_DEPENDS fit/*.cpp)
if("defaults" IN_LIST BPNN_TEST_PROGRAMS)
  file(GLOB fit_sources CONFIGURE_DEPENDS fit/*.cpp defaults/*.cpp)
endif()
# CTest starts the tests of the highest COST first, so that no core waits for them at the end.
add_test_program(fit LINK count_allocations SOURCES ${fit_sources} PROPERTIES COST 10)
add_test_program(files LINK count_allocations)
add_test_program(tables)
add_test_program(kernels)
add_test_program(threads)
add_test_program(project PROPERTIES COST 50)
add_test_program(avr)
add_test_program(cortex_m SOURCES cortex_m/cortex_m.cpp)
add_test_program(onnx LINK bpnn::onnx)
add_test_program(webassembly)
# Too slow for the suite, so `cmake/run simulation` builds and runs it.
add_executable(test_simulation EXCLUDE_FROM_ALL simulation/dependence.cpp)
target_link_libraries(test_simulation PRIVATE test_main ${BPNN_TESTED_TARGET})
if("builds" IN_LIST BPNN_TEST_PROGRAMS)
  add_subdirectory(builds)
endif()

if("docs" IN_LIST BPNN_TEST_PROGRAMS)
  include(support/doc_code.cmake)
  add_test_program(docs SOURCES "${doc_code}")
  target_include_directories(test_docs PRIVATE support)
  target_compile_options(test_docs PRIVATE "$<IF:$<BOOL:${MSVC}>,/w,-Wno-unused;-Wno-shadow>")
endif()

if(BPNN_BUILD_EXAMPLES AND "examples" IN_LIST BPNN_TEST_PROGRAMS)
  add_test_program(examples
    PROPERTIES ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:xor>")
  if(TARGET cluster)
    target_compile_definitions(test_examples PRIVATE BPNN_MPIEXEC="${MPIEXEC_EXECUTABLE}")
    # By default Open MPI refuses root, and more ranks than physical cores. It needs no network.
    set_property(TEST experiments PROPERTY ENVIRONMENT OMPI_ALLOW_RUN_AS_ROOT=1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader)
  endif()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()
