# What depends on the processor that the runtime is built for. With CTXSAN_CROSS this folder is added
# a second time, and its files go under PREFIX/TRIPLE.
#
# Sets `runtime` (the stem of the targets' names), `destination`, `linker` and `sanitizer_common`.
if(CMAKE_CURRENT_BINARY_DIR MATCHES "-cross$")
  set(processor ${CTXSAN_CROSS})
  set(triple ${processor}-linux-gnu)
  set(runtime ctxsan-runtime-${processor})
  set(destination ${triple}/${CTXSAN_LIB_DIR})
  find_program(CTXSAN_CROSS_LD NAMES ${triple}-ld.bfd ${triple}-ld)
  if(NOT CTXSAN_CROSS_LD)
    message(FATAL_ERROR "CTXSAN_CROSS needs the toolchain for ${triple} (Debian: g++-${triple}).")
  endif()
  set(linker "${CTXSAN_CROSS_LD}")
  set(CMAKE_NM "${CTXSAN_LLVM_BINDIR}/llvm-nm")
  set(CMAKE_OBJCOPY "${CTXSAN_LLVM_BINDIR}/llvm-objcopy")
  add_compile_options(--target=${triple})
  add_link_options(--target=${triple})
  set(remedy "tools/setup.sh fetches it; or copy libclang_rt.stats-${processor}.a to the build folder")
else()
  set(processor ${CMAKE_SYSTEM_PROCESSOR})
  set(runtime ctxsan-runtime)
  set(destination ${CTXSAN_LIB_DIR})
  find_program(CTXSAN_GNU_LD NAMES ld.bfd ld REQUIRED)
  set(linker "${CTXSAN_GNU_LD}")
  set(remedy "Debian: libclang-rt-${CTXSAN_LLVM_MAJOR}-dev")
endif()

# sanitizer_common has no archive of its own. This one holds it, with no interceptors.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-resource-dir OUTPUT_VARIABLE resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB sanitizer_common "${resources}/lib/linux/libclang_rt.stats-${processor}.a"
                           "${resources}/lib/${processor}-*-linux-gnu/libclang_rt.stats.a"
                           "${PROJECT_BINARY_DIR}/libclang_rt.stats-${processor}.a")
if(NOT sanitizer_common)
  message(FATAL_ERROR "LLVM ${CTXSAN_LLVM_VERSION} has no compiler-rt for ${processor} in "
                      "${resources} (${remedy}).")
endif()
list(GET sanitizer_common 0 sanitizer_common)
