find_package(Catch2 CONFIG REQUIRED)
if(Catch2_VERSION VERSION_LESS 2.13)
  message(FATAL_ERROR "The tests need Catch2 2.13 or newer, and found ${Catch2_VERSION}")
endif()

find_package(Threads REQUIRED)

# Catch2 2.13 may come with no compiled main(), or with one for another standard library or CPU.
option(CONJUGACY_COMPILE_CATCH "Compile Catch2 2.13's main() rather than link the packaged one" OFF)
set(catch_main Catch2::Catch2WithMain)
if(Catch2_VERSION VERSION_LESS 3 AND (CONJUGACY_COMPILE_CATCH OR NOT TARGET ${catch_main}))
  set(catch_main catch_main)
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#include <catch2/catch.hpp>\n")
  add_library(catch_main STATIC "${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp")
  target_compile_definitions(catch_main PRIVATE CATCH_CONFIG_MAIN)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
endif()

# A flavour is a set of flags with the precompiled header that was built under them.
function(add_test_flavour flavour)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${flavour}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${flavour} OBJECT "${source}")
  target_compile_options(${flavour} PUBLIC -Wall -Wextra ${ARGN})
  target_compile_definitions(${flavour} PUBLIC CONJUGACY_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(${flavour} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${flavour} PUBLIC conjugacy::conjugacy ${catch_main} Threads::Threads)
  target_precompile_headers(${flavour} PRIVATE support/catch.hpp <conjugacy/conjugacy.hpp>)
endfunction()

add_test_flavour(unoptimised)
add_test_flavour(optimised -O2 -DNDEBUG)

# tests/random/rng_test.cpp becomes the program and the test random_rng_test, labelled "unit".
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "^(.*)/(.*)\\.cpp$" "\\1_\\2" name "${source}")
  set(flavour unoptimised)
  if(name MATCHES "_opt_test$")
    set(flavour optimised)
  endif()
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE ${flavour})
  target_precompile_headers(${name} REUSE_FROM ${flavour})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()

# A folder with other programs or other kinds of test brings its own CMakeLists.txt.
file(GLOB folder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder_list IN LISTS folder_lists)
  cmake_path(GET folder_list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
