bpnn_require(CLI11 libcli11-dev cli11 BPNN_BUILD_EXAMPLES)
bpnn_require_io(BPNN_BUILD_EXAMPLES)

add_library(example_support STATIC support/command_line.cpp support/plot.cpp support/process.cpp
  support/results.cpp)
target_link_libraries(example_support PUBLIC bpnn::compiled PRIVATE CLI11::CLI11)
target_compile_options(example_support PRIVATE ${unoptimised})  # it needs no speed
share_parsed_headers(example_support unoptimised)
if(MINGW)
  enable_language(RC)
  target_sources(example_support INTERFACE support/utf8.rc)
endif()

# 04_sine.cpp becomes the program `sine`, which links the libraries that follow.
function(add_example source)
  string(REGEX REPLACE "^[0-9]+_|\\.cpp$" "" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  if(NOT MPI::MPI_CXX IN_LIST ARGN)  # which adds flags
    share_parsed_headers(${name} optimised)
  endif()
endfunction()

add_example(12_fit_table.cpp example_support)
target_sources(fit_table PRIVATE tables/outputs.cpp tables/panels.cpp tables/plots.cpp)
# As one file, since they all include the same headers.
set_target_properties(fit_table PROPERTIES UNITY_BUILD ON)
add_example(13_predict_table.cpp example_support)
set_target_properties(fit_table predict_table PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fit_table predict_table OPTIONAL)

set(experiments 02_xor_momentum.cpp 03_heart.cpp 04_sine.cpp 05_abs_sine.cpp
  06_surface.cpp 07_solvers.cpp 08_calibration.cpp 09_classifier.cpp 10_control.cpp
  14_learned_controller.cpp 17_dynamics.cpp)
foreach(source 01_xor.cpp 15_autoencoder.cpp 16_dropout.cpp)  # these stand alone
  add_example(${source} bpnn::compiled)
endforeach()
foreach(source IN LISTS experiments)
  add_example(${source} example_support)
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_example(11_cluster.cpp example_support MPI::MPI_CXX)
endif()

list(TRANSFORM experiments REPLACE "^[0-9]+_|\\.cpp$" "")
list(TRANSFORM experiments PREPEND "COMMAND;")
add_custom_target(experiments COMMAND xor ${experiments} COMMAND autoencoder COMMAND dropout
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL)
