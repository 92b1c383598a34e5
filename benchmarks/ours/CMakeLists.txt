# `module_of` in driver/builds.py says which file measures a row. The flags are the configuration's
# alone, as in a user's build.
add_library(third_party_headers OBJECT)
file(GENERATE OUTPUT empty.cpp CONTENT "")
target_sources(third_party_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(third_party_headers PUBLIC Eigen3::Eigen Boost::headers)
target_precompile_headers(third_party_headers PRIVATE
  <Eigen/Dense> <boost/math/special_functions/beta.hpp> <functional> <memory> <random> <ranges>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_contestant(${name} Eigen3::Eigen Boost::headers)
  target_include_directories(${name} PRIVATE ${library_include})
  target_precompile_headers(${name} REUSE_FROM third_party_headers)
  set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "")
endforeach()
target_link_libraries(parallel PRIVATE TBB::tbb)
