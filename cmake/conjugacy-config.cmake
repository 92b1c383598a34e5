include(CMakeFindDependencyMacro)

if(NOT TARGET Eigen3::Eigen)
  find_dependency(Eigen3 CONFIG)
  if(Eigen3_VERSION VERSION_LESS 3.4)
    set(conjugacy_NOT_FOUND_MESSAGE "needs Eigen 3.4 or newer, and found ${Eigen3_VERSION}")
    set(conjugacy_FOUND FALSE)
    return()
  endif()
endif()

if(NOT TARGET Boost::headers)
  find_dependency(Boost 1.74 CONFIG)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/conjugacy-targets.cmake")
