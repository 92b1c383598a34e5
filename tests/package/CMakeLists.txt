find_package(Git REQUIRED)

foreach(route find_package add_subdirectory fetch_content plain_include mixed_flags)
  add_test(
    NAME package_${route}
    COMMAND
      "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
      "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${route}" "-DROUTE=${route}"
      "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DGENERATOR=${CMAKE_GENERATOR}"
      "-DGIT=${GIT_EXECUTABLE}" "-DEigen3_DIR=${Eigen3_DIR}" "-DBoost_DIR=${Boost_DIR}"
      "-DEIGEN_INCLUDE=$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>"
      "-DBOOST_INCLUDE=$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/routes.cmake")
  set_tests_properties(package_${route} PROPERTIES LABELS package TIMEOUT 300)
endforeach()
