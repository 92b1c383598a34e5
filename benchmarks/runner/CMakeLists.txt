find_package(benchmark REQUIRED)

add_executable(runner agreement.cpp arena.cpp catalogue.cpp families.cpp main.cpp race.cpp)
target_compile_options(runner PRIVATE -O2)
target_link_libraries(runner PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
