# Neither target is in the default build: scripts/portability.sh and scripts/lint.sh ask for them.
set(CONJUGACY_PORTABILITY_FLAGS "" CACHE STRING "Further flags for the portability program")

add_library(strict INTERFACE)
target_compile_options(strict INTERFACE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
target_link_libraries(strict INTERFACE conjugacy::conjugacy)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(portability EXCLUDE_FROM_ALL ${sources})
target_compile_options(portability PRIVATE ${CONJUGACY_PORTABILITY_FLAGS})
target_link_libraries(portability PRIVATE strict Threads::Threads)

add_library(each_header_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(each_header_alone PRIVATE strict)
get_target_property(headers conjugacy HEADER_SET)
if(CONJUGACY_TEST_INTEROP)
  target_link_libraries(each_header_alone PRIVATE nlohmann_json::nlohmann_json TBB::tbb MPI::MPI_CXX)
endif()
foreach(header IN LISTS headers)
  cmake_path(RELATIVE_PATH header BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/include")
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(each_header_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
