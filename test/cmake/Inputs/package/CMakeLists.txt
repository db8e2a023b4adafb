cmake_minimum_required(VERSION 3.16)
project(Package C CXX)
add_compile_options(-O1 -Werror)
add_subdirectory(library)

# These are defined after the call of ctxsan_instrument, and in another folder.
add_library(middle STATIC ../middle.c)
target_link_libraries(middle PRIVATE waste)
add_executable(through-static ../main.cpp)
target_link_libraries(through-static middle)

add_executable(through-shared ../main.cpp)
target_link_libraries(through-shared shared-waste)

add_executable(instrumented ../main.cpp ../waste.c)
ctxsan_instrument(instrumented IGNORELIST ignore.txt)

add_executable(untouched ../main.cpp ../waste.c)
