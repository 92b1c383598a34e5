# Writes each program's flags. The driver runs the compilers itself, so as to time them.
function(write_flags program)
  list(JOIN ARGN "\"\n\"" flags)
  file(GENERATE OUTPUT ${program}.flags CONTENT "\"${flags}\"\n")
endfunction()

get_target_property(eigen Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(boost Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
write_flags(eigen_and_boost -I${eigen} -I${boost})
write_flags(conjugacy -I${eigen} -I${boost} -I${library_include})
write_flags(one_header -I${eigen} -I${boost} -I${library_include})

if(stan_includes)
  list(TRANSFORM stan_includes PREPEND -isystem)
  list(TRANSFORM stan_definitions PREPEND -D)
  write_flags(stan ${stan_includes} ${stan_definitions} -ltbb)
else()
  file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/stan.flags)
endif()
