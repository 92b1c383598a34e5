# A user's project. It never asks for C++20: the library's target must.
cmake_minimum_required(VERSION 3.23...3.25)
project(consumer LANGUAGES CXX)

if(LIBRARY_FOLDER)
  add_subdirectory("${LIBRARY_FOLDER}" conjugacy)
elseif(LIBRARY_URL)
  include(FetchContent)
  FetchContent_Declare(conjugacy GIT_REPOSITORY "${LIBRARY_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(conjugacy)
else()
  find_package(conjugacy 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE conjugacy::conjugacy)

get_target_property(link_options conjugacy::conjugacy INTERFACE_LINK_OPTIONS)
get_target_property(libraries conjugacy::conjugacy INTERFACE_LINK_LIBRARIES)
if(link_options OR NOT libraries STREQUAL "Eigen3::Eigen;Boost::headers")
  message(FATAL_ERROR "The library links more than Eigen and Boost: ${libraries} ${link_options}")
endif()
