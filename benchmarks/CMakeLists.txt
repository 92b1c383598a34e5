# A project of its own, because run.sh configures it once for the peers and once for each compiler
# and set of flags that the library is measured with.
cmake_minimum_required(VERSION 3.25)
project(conjugacy_benchmarks LANGUAGES CXX)

option(BENCH_PEERS "Build the runner and the peers" ON)
option(BENCH_OURS "Build the library's contestants" ON)
set(BENCH_PEERS_PREFIX "" CACHE PATH "A conda prefix that holds mkl-devel, cmdstan or both")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_SHARED_MODULE_PREFIX "")
include_directories(${PROJECT_SOURCE_DIR})

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)
find_package(TBB REQUIRED CONFIG)

set(library_include ${PROJECT_SOURCE_DIR}/../include)
set(stan_math ${BENCH_PEERS_PREFIX}/bin/cmdstan/stan/lib/stan_math)
set(stan_definitions _REENTRANT TBB_INTERFACE_NEW)
file(GLOB stan_includes
  ${stan_math} ${stan_math}/lib/eigen_* ${stan_math}/lib/boost_* ${stan_math}/lib/sundials_*/include)

# A contestant exports one symbol, so no inline function is shared between differing builds.
function(add_contestant name)
  add_library(${name} MODULE ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/contest/exports.map)
endfunction()

if(BENCH_PEERS)
  add_subdirectory(runner)
  add_subdirectory(peers)
  add_subdirectory(compile_time)
endif()
if(BENCH_OURS)
  add_subdirectory(ours)
endif()
