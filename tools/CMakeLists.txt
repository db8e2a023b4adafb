set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
configure_file(driver/config.h.in generated/config.h)

# What every tool, unit test and fuzzer is built with.
add_library(ctxsan-tool-flags INTERFACE)
target_include_directories(ctxsan-tool-flags INTERFACE . "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(ctxsan-tool-flags INTERFACE m)
if(CTXSAN_SANITIZE)
  target_compile_options(ctxsan-tool-flags INTERFACE
                         -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  target_link_options(ctxsan-tool-flags INTERFACE -fsanitize=address,undefined)
endif()

# A static library of the C files in some folders, but for main.c, so that tests can link it.
function(ctxsan_tool_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES")
  list(TRANSFORM arg_FOLDERS REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ctxsan-tool-flags ${arg_USES})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

add_subdirectory(viewer)
ctxsan_tool_library(ctxsan-support FOLDERS runtime/common/support tools/lib/process)
ctxsan_tool_library(ctxsan-driver-library FOLDERS tools/driver USES ctxsan-support)
find_package(ZLIB REQUIRED)
ctxsan_tool_library(ctxsan-library
                    FOLDERS runtime/common/model runtime/common/profile runtime/common/report
                            runtime/common/trace tools/lib/profile tools/lib/command tools/ctxsan
                    USES ctxsan-driver-library ctxsan-viewer ZLIB::ZLIB)
target_sources(ctxsan-library PRIVATE ${advice_sources})

file(GLOB main CONFIGURE_DEPENDS ctxsan/main.c)
if(main)
  add_executable(ctxsan ${main})
  target_link_libraries(ctxsan PRIVATE ctxsan-library)
  install(TARGETS ctxsan DESTINATION bin)
endif()

add_subdirectory(manual)
add_subdirectory(reader)

# A program of its own, so that ctxsan runs where there is no MPI.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(ctxsan-merge-mpi mpi/main.c)
  target_link_libraries(ctxsan-merge-mpi PRIVATE ctxsan-library MPI::MPI_C)
  set_target_properties(ctxsan-merge-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}")
  install(TARGETS ctxsan-merge-mpi DESTINATION ${CTXSAN_LIB_DIR} COMPONENT mpi)
endif()

add_executable(ctxsan-driver driver/main.c)
target_link_libraries(ctxsan-driver PRIVATE ctxsan-driver-library)
set_target_properties(ctxsan-driver PROPERTIES OUTPUT_NAME ctxsan-launcher)
install(TARGETS ctxsan-driver DESTINATION bin)

# The compilers stay out of bin/, so that installing CtxSan shadows no one's clang.
set(compilers "${PROJECT_BINARY_DIR}/${CTXSAN_COMPILERS_DIR}")
file(MAKE_DIRECTORY "${compilers}")
foreach(compiler clang clang++ flang flang-new)
  foreach(name ${compiler} ${compiler}-${CTXSAN_LLVM_MAJOR} ${compiler}-ctx)
    file(CREATE_LINK ../../bin/ctxsan-launcher "${compilers}/${name}" SYMBOLIC)
  endforeach()
endforeach()
# CMake looks for this beside the compiler.
foreach(name clang-scan-deps clang-scan-deps-${CTXSAN_LLVM_MAJOR})
  file(CREATE_LINK ../../bin/ctxsan-launcher "${compilers}/${name}" SYMBOLIC)
endforeach()
install(DIRECTORY "${compilers}/" DESTINATION ${CTXSAN_COMPILERS_DIR})
foreach(name ctxsan-rustc ctxsan-rust-linker)
  set(link "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}/${name}")
  file(CREATE_LINK ../../bin/ctxsan-launcher "${link}" SYMBOLIC)
  install(FILES "${link}" DESTINATION ${CTXSAN_LIB_DIR})
endforeach()

# find_package looks in share/ctxsan too.
include(CMakePackageConfigHelpers)
set(share "${PROJECT_BINARY_DIR}/${CTXSAN_SHARE_DIR}")
configure_file(cmake/toolchain.cmake.in "${share}/toolchain.cmake" @ONLY)
configure_file(cmake/CtxSanConfig.cmake.in "${share}/CtxSanConfig.cmake" @ONLY)
configure_file(cmake/HiddenFlags.cmake "${share}/HiddenFlags.cmake" COPYONLY)
write_basic_package_version_file("${share}/CtxSanConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${share}/" DESTINATION ${CTXSAN_SHARE_DIR})
