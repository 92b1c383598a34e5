# A parent project's own Eigen or Boost is kept.
if(NOT TARGET Eigen3::Eigen)
  # No single version request suits the version files of both Eigen 3.4 and Eigen 5.
  find_package(Eigen3 CONFIG REQUIRED)
  if(Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "conjugacy needs Eigen 3.4 or newer, and found ${Eigen3_VERSION}")
  endif()
endif()

if(NOT TARGET Boost::headers)
  find_package(Boost 1.74 CONFIG REQUIRED)
endif()
