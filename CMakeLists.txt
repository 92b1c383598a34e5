cmake_minimum_required(VERSION 3.23...3.25)
project(
  conjugacy
  VERSION 0.1.0
  DESCRIPTION "Probability distributions and conjugate Bayesian inference"
  LANGUAGES CXX)

option(CONJUGACY_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CONJUGACY_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/dependencies.cmake)

add_library(conjugacy INTERFACE)
add_library(conjugacy::conjugacy ALIAS conjugacy)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
target_sources(conjugacy INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(conjugacy INTERFACE cxx_std_20)
target_link_libraries(conjugacy INTERFACE Eigen3::Eigen Boost::headers)

if(CONJUGACY_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, which need Catch2" ON)
  option(CONJUGACY_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING})
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  enable_testing()
  if(BUILD_TESTING OR CONJUGACY_BUILD_EXAMPLES)
    include(cmake/interop.cmake)
  endif()
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
  if(CONJUGACY_BUILD_EXAMPLES)
    add_subdirectory(examples)
  endif()
  if(CONJUGACY_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
  endif()
endif()
