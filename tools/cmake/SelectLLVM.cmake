# Picks the LLVM to build for, and makes its clang the project's compiler whatever CC and CXX say:
# the runtime needs preserve_most, and its bitcode must be of the version that the pass reads.
# That has to happen before project(), where find_package(LLVM) cannot run, so this asks llvm-config.
#
# Sets CTXSAN_LLVM_{VERSION,MAJOR,BINDIR,LIBDIR,INCLUDEDIR,PREFIX,HAS_RTTI,CPPFLAGS} and CTXSAN_FLANG.

set(CTXSAN_LLVM_SUPPORTED 22 21 20 19)
list(GET CTXSAN_LLVM_SUPPORTED 0 newest_supported)
list(GET CTXSAN_LLVM_SUPPORTED -1 oldest_supported)
list(JOIN CTXSAN_LLVM_SUPPORTED ", " supported)
set(LLVM_DIR "" CACHE PATH "The folder with LLVMConfig.cmake; by default the newest supported")

function(ctxsan_ask_llvm result llvm_config question)
  execute_process(COMMAND "${llvm_config}" --${question} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# Sets `result` to why this LLVM cannot be used, or to nothing.
function(ctxsan_llvm_fault result llvm_config)
  foreach(question version bindir includedir)
    ctxsan_ask_llvm(${question} "${llvm_config}" ${question})
  endforeach()
  string(REGEX MATCH "^[0-9]+" major "${version}")
  set(fault "")
  if(NOT major GREATER_EQUAL oldest_supported)
    set(fault "LLVM ${version} is not supported")
  elseif(NOT EXISTS "${bindir}/clang++")
    set(fault "LLVM ${version} has no clang (Debian: clang-${major})")
  elseif(NOT EXISTS "${includedir}/llvm/IR/PassManager.h")
    set(fault "LLVM ${version} has no headers (Debian: llvm-${major}-dev)")
  endif()
  set(${result} "${fault}" PARENT_SCOPE)
endfunction()

function(ctxsan_find_llvm_config result)
  set(candidates "")
  if(LLVM_DIR)
    file(REAL_PATH "${LLVM_DIR}" folder)
    set(candidates "${folder}/../../../bin/llvm-config" "${folder}/bin/llvm-config")
    set(faults "\n  LLVM_DIR is ${LLVM_DIR}, and should be like /usr/lib/llvm-22/lib/cmake/llvm")
  else()
    foreach(major IN LISTS CTXSAN_LLVM_SUPPORTED ITEMS "")
      unset(found)
      find_program(found NAMES llvm-config-${major} llvm-config NO_CACHE
                   HINTS /usr/lib/llvm-${major}/bin /usr/lib64/llvm${major}/bin
                         /usr/lib/llvm${major}/bin /usr/lib/llvm/${major}/bin)
      list(APPEND candidates "${found}")
    endforeach()
    file(GLOB others /usr/lib/llvm-*/bin/llvm-config /usr/lib*/llvm[0-9]*/bin/llvm-config
                     /usr/lib/llvm/*/bin/llvm-config)
    list(APPEND candidates ${others})
    list(REMOVE_DUPLICATES candidates)
  endif()

  # The newest that is supported; or else the oldest of those that came later.
  set(best 0)
  foreach(candidate IN LISTS candidates)
    if(NOT EXISTS "${candidate}")
      continue()
    endif()
    ctxsan_llvm_fault(fault "${candidate}")
    ctxsan_ask_llvm(version "${candidate}" version)
    string(REGEX MATCH "^[0-9]+" major "${version}")
    if(major GREATER newest_supported)
      math(EXPR rank "1000 - ${major}")
      set(version "0.${rank}")
    endif()
    if(fault)
      list(APPEND faults "\n  ${fault}")
    elseif(version VERSION_GREATER best)
      set(best ${version})
      set(${result} "${candidate}" PARENT_SCOPE)
    endif()
  endforeach()
  if(best STREQUAL "0")
    list(REMOVE_DUPLICATES faults)
    list(JOIN faults "" faults)
    message(FATAL_ERROR "CtxSan needs one of LLVM ${supported}, with its clang and headers. "
                        "tools/setup.sh installs them on Debian.${faults}")
  endif()
endfunction()

ctxsan_find_llvm_config(llvm_config)
foreach(question version bindir libdir includedir prefix has-rtti cppflags cmakedir)
  string(MAKE_C_IDENTIFIER ${question} name)
  string(TOUPPER ${name} name)
  ctxsan_ask_llvm(CTXSAN_LLVM_${name} "${llvm_config}" ${question})
endforeach()
string(REGEX MATCH "^[0-9]+" CTXSAN_LLVM_MAJOR "${CTXSAN_LLVM_VERSION}")

if(CTXSAN_LLVM_MAJOR GREATER newest_supported)
  message(WARNING "CtxSan is tested with LLVM ${supported}, and will try ${CTXSAN_LLVM_VERSION}. "
                  "If it builds, check it with `ctxsan doctor` and `ctest`.")
endif()

set(CTXSAN_FLANG flang)
if(CTXSAN_LLVM_MAJOR LESS 20)
  set(CTXSAN_FLANG flang-new)
endif()

if(CTXSAN_CONFIGURED_FOR AND NOT CTXSAN_CONFIGURED_FOR STREQUAL CTXSAN_LLVM_BINDIR)
  message(FATAL_ERROR "This build folder is for the LLVM in ${CTXSAN_CONFIGURED_FOR}. "
                      "Use another folder for LLVM ${CTXSAN_LLVM_VERSION}.")
endif()
set(CTXSAN_CONFIGURED_FOR "${CTXSAN_LLVM_BINDIR}" CACHE INTERNAL "")
if(NOT LLVM_DIR)
  set_property(CACHE LLVM_DIR PROPERTY VALUE "${CTXSAN_LLVM_CMAKEDIR}")
endif()

set(CMAKE_C_COMPILER "${CTXSAN_LLVM_BINDIR}/clang")
set(CMAKE_CXX_COMPILER "${CTXSAN_LLVM_BINDIR}/clang++")
set(CMAKE_ASM_COMPILER "${CTXSAN_LLVM_BINDIR}/clang")
message(STATUS "Building for LLVM ${CTXSAN_LLVM_VERSION} in ${CTXSAN_LLVM_PREFIX}")
