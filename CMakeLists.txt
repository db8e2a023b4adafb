cmake_minimum_required(VERSION 3.21)

include(tools/cmake/SelectLLVM.cmake)
project(CtxSan VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "CtxSan runs on x86-64 and AArch64 Linux, and this is "
                      "${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_SYSTEM_NAME}.")
endif()

option(CTXSAN_WERROR "Treat warnings as errors" OFF)
option(CTXSAN_SANITIZE "Build the tools and unit tests with ASan and UBSan, and the fuzzers" OFF)
set(CTXSAN_CROSS "" CACHE STRING "aarch64, to build that processor's runtime too")
if(CTXSAN_CROSS AND NOT "${CMAKE_SYSTEM_PROCESSOR} ${CTXSAN_CROSS}" STREQUAL "x86_64 aarch64")
  message(FATAL_ERROR "CTXSAN_CROSS can only be aarch64, on x86-64.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${CTXSAN_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(include runtime "${PROJECT_BINARY_DIR}/generated")
include(runtime/analyses/Analyses.cmake)

# The layout under a prefix. The build tree has it too, so everything works uninstalled.
set(CTXSAN_LIB_DIR lib/ctxsan)
set(CTXSAN_COMPILERS_DIR libexec/ctxsan)
set(CTXSAN_SHARE_DIR share/ctxsan)
set(CTXSAN_PLUGIN ctxsan-pass.so)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include" "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/ctxsan" "${PROJECT_BINARY_DIR}/include/ctxsan"
     SYMBOLIC)
install(DIRECTORY include/ctxsan DESTINATION include)
install(FILES LICENSE DESTINATION ${CTXSAN_SHARE_DIR})

enable_testing()
add_subdirectory(llvm-pass)
add_subdirectory(runtime)
if(CTXSAN_CROSS)
  add_subdirectory(runtime runtime-cross)
endif()
add_subdirectory(tools)
add_subdirectory(test)
include(tools/cmake/Packages.cmake)
