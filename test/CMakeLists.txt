# Unit tests: each file of unit/ is a program that exits with 0.
file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(unit-${name} ${source})
  target_compile_options(unit-${name} PRIVATE -UNDEBUG)
  target_link_libraries(unit-${name} PRIVATE ctxsan-library)
  add_test(NAME unit-${name} COMMAND unit-${name})
  set_tests_properties(unit-${name} PROPERTIES LABELS tools TIMEOUT 300)
endforeach()

# Fuzzers: each file of fuzz/ is a libFuzzer target, and fuzz/Inputs/NAME holds its seeds.
if(CTXSAN_SANITIZE)
  set(CTXSAN_FUZZ_SECONDS 10 CACHE STRING "How long ctest runs each fuzzer")
  file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz-${name} ${source})
    target_compile_options(fuzz-${name} PRIVATE -UNDEBUG)
    target_link_libraries(fuzz-${name} PRIVATE ctxsan-library -fsanitize=fuzzer)
    set(corpus "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    file(MAKE_DIRECTORY "${corpus}")
    file(GLOB seeds CONFIGURE_DEPENDS fuzz/Inputs/${name})
    add_test(NAME fuzz-${name} COMMAND fuzz-${name} -max_total_time=${CTXSAN_FUZZ_SECONDS}
                                       -timeout=30 -close_fd_mask=3 "${corpus}" ${seeds})
    set_tests_properties(fuzz-${name} PROPERTIES LABELS "tools;fuzz")
  endforeach()
endif()

# lit suites: every other folder.
find_package(Python3 COMPONENTS Interpreter)
find_program(CTXSAN_LIT NAMES lit.py lit llvm-lit NAMES_PER_DIR
             HINTS "${CTXSAN_LLVM_PREFIX}/build/utils/lit" "${CTXSAN_LLVM_BINDIR}")
find_path(CTXSAN_FILECHECK_DIR FileCheck NO_DEFAULT_PATH
          PATHS "${CTXSAN_LLVM_BINDIR}" "${CTXSAN_LLVM_PREFIX}/libexec/llvm")
if(NOT Python3_FOUND OR NOT CTXSAN_LIT OR NOT CTXSAN_FILECHECK_DIR)
  set(missing "The lit suites need Python, lit and FileCheck (Debian: llvm-${CTXSAN_LLVM_MAJOR}-tools)")
  message(STATUS "${missing}")
  add_test(NAME lit COMMAND sh -c "echo '${missing}'; exit 1")
  return()
endif()

configure_file(harness/lit.in "${PROJECT_BINARY_DIR}/lit" @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                WORLD_READ WORLD_EXECUTE)

set(tool_suites driver export merge report tools viewer views)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.c */*.cpp */*.ll */*.test)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
set(not_suites Inputs bench fuzz harness unit)
list(REMOVE_ITEM suites ${not_suites})
configure_file(harness/lit.site.cfg.py.in lit.site.cfg.py @ONLY)
foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND "${PROJECT_BINARY_DIR}/lit" --succinct --no-progress-bar
           -o "${CMAKE_CURRENT_BINARY_DIR}/${suite}.results.json" "${CMAKE_CURRENT_BINARY_DIR}/${suite}")
  # lit uses every core, and times each test by itself.
  set_tests_properties(${suite} PROPERTIES RUN_SERIAL ON TIMEOUT 7200)
  if(suite IN_LIST tool_suites)
    set_tests_properties(${suite} PROPERTIES LABELS tools)
  endif()
endforeach()

if(CTXSAN_CROSS)
  add_test(NAME ${CTXSAN_CROSS}
           COMMAND "${PROJECT_BINARY_DIR}/lit" --succinct --no-progress-bar -Dcross=${CTXSAN_CROSS}
                   -o ${CTXSAN_CROSS}.results.json analyses clients control libc threads)
  set_tests_properties(${CTXSAN_CROSS} PROPERTIES RUN_SERIAL ON TIMEOUT 7200)
endif()
