include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/bpnn")
# So that find_package(bpnn 0.1) accepts every later 0.x.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/bpnnConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(cmake/bpnnConfig.cmake bpnnConfig.cmake @ONLY)

install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS bpnn bpnn_io EXPORT bpnnTargets)
install(EXPORT bpnnTargets NAMESPACE bpnn:: DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/bpnnConfig.cmake" cmake/bpnnDependencies.cmake cmake/onnx.cmake
  cmake/components.cmake "${PROJECT_BINARY_DIR}/bpnnConfigVersion.cmake" DESTINATION "${package_folder}")
if(BPNN_BUILD_COMPILED)
  bpnn_require_io(BPNN_BUILD_COMPILED)
  set_target_properties(bpnn_compiled PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS bpnn_compiled EXPORT bpnnTargets)
endif()
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
