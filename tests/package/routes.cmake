# Reaches the library by the one route named in ROUTE, as a user would, and runs the result.
cmake_minimum_required(VERSION 3.23)

set(here "${CMAKE_CURRENT_LIST_DIR}")
set(compile "${COMPILER}" -std=c++20 "-I${SOURCE}/include" "-I${EIGEN_INCLUDE}"
            "-I${BOOST_INCLUDE}")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Catch2 is hidden, so a route that needs a test dependency fails.
function(configure source build)
  run("${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}" --no-warn-unused-cli
      "-DCMAKE_CXX_COMPILER=${COMPILER}" -DCMAKE_CXX_FLAGS= -DCMAKE_BUILD_TYPE=
      "-DEigen3_DIR=${Eigen3_DIR}" "-DBoost_DIR=${Boost_DIR}"
      -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON ${ARGN})
endfunction()

# BOOST_ALL_NO_LIB comes from Boost's own target.
function(expect_no_leaked_flags)
  file(READ "${WORK}/consumer/compile_commands.json" commands)
  string(JSON count LENGTH "${commands}")
  if(NOT count EQUAL 1)
    message(FATAL_ERROR "The library added sources to its user's build: ${commands}")
  endif()
  string(JSON command GET "${commands}" 0 command)
  separate_arguments(flags UNIX_COMMAND "${command}")
  list(FILTER flags INCLUDE REGEX "^-")
  list(FILTER flags EXCLUDE REGEX
       "^-(I.*|isystem|isysroot|arch|std=(c|gnu)\\+\\+2[0a]|o|c|DBOOST_ALL_NO_LIB)$")
  if(flags)
    message(FATAL_ERROR "The library set flags on its user: ${flags}")
  endif()
endfunction()

function(run_consumer)
  configure("${here}/consumer" consumer -DCMAKE_EXPORT_COMPILE_COMMANDS=ON ${ARGN})
  expect_no_leaked_flags()
  run("${CMAKE_COMMAND}" --build consumer)
  run("${WORK}/consumer/consumer")
endfunction()

function(copy_sources destination)
  file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/LICENSE" "${SOURCE}/cmake" "${SOURCE}/include"
       DESTINATION "${WORK}/${destination}")
endfunction()

# Installs with no build step, then leaves nothing but the moved installation.
function(route_find_package)
  copy_sources(source)
  configure(source library -DBUILD_TESTING=OFF)
  run("${CMAKE_COMMAND}" --install library --prefix "${WORK}/installed")
  file(RENAME "${WORK}/installed" "${WORK}/moved elsewhere")
  file(REMOVE_RECURSE "${WORK}/source" "${WORK}/library")
  run_consumer("-DCMAKE_PREFIX_PATH=${WORK}/moved elsewhere")
endfunction()

function(route_add_subdirectory)
  run_consumer("-DLIBRARY_FOLDER=${SOURCE}")
endfunction()

# A fresh repository, so that uncommitted changes are tested and a tarball of the sources will do.
function(route_fetch_content)
  copy_sources(repository)
  set(git "${CMAKE_COMMAND}" -E env --unset=GIT_DIR --unset=GIT_INDEX_FILE --unset=GIT_WORK_TREE
          "${GIT}" -C repository -c user.name=test -c user.email=test@example.invalid
          -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet --message=snapshot)
  run_consumer("-DLIBRARY_URL=file://${WORK}/repository")
endfunction()

function(route_plain_include)
  run(${compile} "${here}/consumer/main.cpp" -o consumer)
  run("${WORK}/consumer")
endfunction()

# The linker keeps the first copy of each inline function, so both orders matter.
function(route_mixed_flags)
  run(${compile} -O0 -c "${here}/mixed_flags/plain.cpp" -o plain.o)
  run(${compile} -O2 -march=native -c "${here}/mixed_flags/native.cpp" -o native.o)
  run("${COMPILER}" plain.o native.o -o plain_first)
  run("${COMPILER}" native.o plain.o -o native_first)
  run("${WORK}/plain_first")
  run("${WORK}/native_first")
endfunction()

file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
cmake_language(CALL route_${ROUTE})
