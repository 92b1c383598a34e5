include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/conjugacy")
set(version_file "${PROJECT_BINARY_DIR}/conjugacy-config-version.cmake")

# Before version 1, a new minor version may break its users.
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

# INCLUDES serves users whose CMake is too old to read a file set.
install(
  TARGETS conjugacy
  EXPORT conjugacy-targets
  FILE_SET HEADERS
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT conjugacy-targets NAMESPACE conjugacy:: DESTINATION "${package_dir}")
install(FILES cmake/conjugacy-config.cmake "${version_file}" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
