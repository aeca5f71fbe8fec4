# The .tar.gz and the .deb, which hold what `cmake --install` installs. `cmake/run package` makes them.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME "bpnn-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The bpnn contributors")
set(CPACK_PACKAGE_DESCRIPTION
  "The headers, static library and CMake files for multilayer perceptrons, and the
programs fit_table and predict_table, which fit a model to a CSV file and
predict with it.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)  # adds what the programs link
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libxtensor-dev, nlohmann-json3-dev, libfast-float-dev, libutf8proc-dev, libprotozero-dev")
if(BPNN_USE_BLAS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libxtensor-blas-dev, libopenblas-dev | libblas.so")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")

include(CPack)
