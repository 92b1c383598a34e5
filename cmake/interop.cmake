# The further dependencies of interop/, for the tests and examples that use them.
option(CONJUGACY_TEST_INTEROP "Build what needs nlohmann/json, oneTBB or MPI" ON)
if(NOT CONJUGACY_TEST_INTEROP)
  return()
endif()

# The tests insist on each. Without them, an example that lacks its dependency is left out.
if(BUILD_TESTING)
  set(required REQUIRED)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(nlohmann_json 3.9 CONFIG QUIET ${required})
find_package(TBB 2021 CONFIG QUIET ${required})
find_package(MPI QUIET ${required} COMPONENTS CXX)

# add_mpi_test(NAME RANKS TARGET): on this machine alone, over shared memory.
function(add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                $<TARGET_FILE:${target}>)
  set(environment
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
      OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo
      OMPI_MCA_plm=isolated OMPI_MCA_mpi_yield_when_idle=1)
  set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 60 RESOURCE_LOCK mpi
                                          ENVIRONMENT "${environment}")
endfunction()
