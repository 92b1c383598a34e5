# The evaluators of scripts/accuracy/run.sh, optimised as a user's program would be.
foreach(type IN ITEMS float double)
  add_executable(evaluate_${type} EXCLUDE_FROM_ALL evaluate.cpp)
  target_compile_definitions(evaluate_${type} PRIVATE SCORED_TYPE=${type})
  target_compile_options(evaluate_${type} PRIVATE -O2 -DNDEBUG)
  target_include_directories(evaluate_${type} PRIVATE ..)
  target_link_libraries(evaluate_${type} PRIVATE conjugacy::conjugacy)
endforeach()
