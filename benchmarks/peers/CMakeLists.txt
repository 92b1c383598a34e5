find_package(GSL REQUIRED)

add_compile_options(-O3 -march=native -fno-math-errno)
add_compile_definitions(NDEBUG)

add_contestant(bytes)
set(modules "bytes=$<TARGET_FILE:bytes>\n")

macro(add_peer name)
  add_contestant(${name} ${ARGN})
  string(APPEND modules "peer=$<TARGET_FILE:${name}>\n")
endmacro()

add_library(compound_draws STATIC compound_draws.cpp wishart_draws.cpp)
target_link_libraries(compound_draws PUBLIC Eigen3::Eigen)

# The first peer that enters a contest is the one that the others are checked against.
add_peer(boost compound_draws Boost::headers)
add_peer(eigen_densities Eigen3::Eigen)
add_peer(eigen_elliptical Eigen3::Eigen)
add_peer(eigen_posteriors Eigen3::Eigen)
add_peer(eigen_beliefs Eigen3::Eigen)
add_peer(eigen_models Eigen3::Eigen)
add_peer(gsl compound_draws GSL::gsl)
add_peer(one_thread Eigen3::Eigen Boost::headers)
target_include_directories(one_thread PRIVATE ${library_include})
target_compile_options(one_thread PRIVATE -O2)
add_peer(libstdcxx compound_draws)

if(EXISTS ${BENCH_PEERS_PREFIX}/include/mkl.h)
  add_library(mkl SHARED IMPORTED)
  set_target_properties(mkl PROPERTIES
    IMPORTED_LOCATION ${BENCH_PEERS_PREFIX}/lib/libmkl_rt.so
    INTERFACE_INCLUDE_DIRECTORIES ${BENCH_PEERS_PREFIX}/include)
  add_peer(mkl_algebra mkl Eigen3::Eigen)
  add_peer(mkl_draws mkl compound_draws)
endif()

if(stan_includes)
  add_peer(stan TBB::tbb)
  target_include_directories(stan SYSTEM PRIVATE ${stan_includes})
  target_compile_definitions(stan PRIVATE ${stan_definitions})
endif()

file(GLOB packages ${BENCH_PEERS_PREFIX}/conda-meta/mkl-devel-* ${BENCH_PEERS_PREFIX}/conda-meta/cmdstan-*)
list(TRANSFORM packages REPLACE ".*/(.+)-([0-9.]+)-[^-]*$" "\\1 \\2")
set(versions "Boost ${Boost_VERSION}" "Eigen ${Eigen3_VERSION}" "GSL ${GSL_VERSION}"
  "libstdc++ ${CMAKE_CXX_COMPILER_VERSION}" ${packages})
file(GENERATE OUTPUT versions.txt CONTENT "$<JOIN:${versions},$<COMMA> >")
file(GENERATE OUTPUT modules.txt CONTENT "${modules}")
