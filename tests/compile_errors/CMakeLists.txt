# Each source makes one mistake. Its "// expect:" lines are what the only error must contain.
set(includes
    "${PROJECT_SOURCE_DIR}/include" "$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>"
    "$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME compile_error_${name}
           COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DINCLUDES=${includes}"
                   "-DSOURCE=${source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_one_error.cmake")
  set_tests_properties(compile_error_${name} PROPERTIES LABELS compile_error TIMEOUT 120)
endforeach()
