# A project that knows nothing of CtxSan, and overwrites the flags that it is given.
cmake_minimum_required(VERSION 3.16)
project(Plain C CXX)
set(CMAKE_C_FLAGS "-O1 -Werror")
set(CMAKE_CXX_FLAGS "-O1 -Werror")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

file(WRITE ${CMAKE_BINARY_DIR}/probe.c "volatile int cell; int main(void) { cell = 1; cell = 2; }")
try_run(status built ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/probe.c RUN_OUTPUT_VARIABLE output)
message(STATUS "The probe gave ${status} and printed '${output}'")

add_library(waste STATIC ../waste.c)
add_executable(app ../main.cpp)
target_link_libraries(app waste)
