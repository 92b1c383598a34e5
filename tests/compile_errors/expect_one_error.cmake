# Compiles SOURCE, and passes on one short error that contains each expected phrase.
cmake_minimum_required(VERSION 3.23)

set(most_lines 15)
set(most_characters 2000)

set(ENV{LC_ALL} C)
list(TRANSFORM INCLUDES PREPEND -I)
execute_process(COMMAND "${COMPILER}" -std=c++20 -fsyntax-only ${INCLUDES} "${SOURCE}"
                ERROR_VARIABLE output)
message("${output}")

# Folders are left out so that the length does not depend on where the sources are.
string(REGEX REPLACE "/[^:\n]*/" "" output "${output}")
string(REPLACE ";" "," output "${output}")

string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
list(LENGTH errors error_count)
if(NOT error_count EQUAL 1)
  message(FATAL_ERROR "Expected one error, and got ${error_count}")
endif()

string(REGEX MATCHALL "\n" lines "${output}")
list(LENGTH lines line_count)
string(LENGTH "${output}" length)
if(line_count GREATER most_lines OR length GREATER most_characters)
  message(FATAL_ERROR "The error is too long: ${line_count} lines, ${length} characters")
endif()

# A static_assert cannot put a type in its text, so g++ names it in the error's note.
string(REGEX MATCH "error: .*" explanation "${output}")
string(REGEX MATCHALL "(error|note): [^\n]*" explanation "${explanation}")

file(STRINGS "${SOURCE}" phrases REGEX "^// expect: ")
if(NOT phrases)
  message(FATAL_ERROR "${SOURCE} has no \"// expect:\" line")
endif()
list(TRANSFORM phrases REPLACE "^// expect: " "")
foreach(phrase IN LISTS phrases)
  string(FIND "${explanation}" "${phrase}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The error does not say \"${phrase}\"")
  endif()
endforeach()
