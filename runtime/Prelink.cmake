# Links the runtime and the parts of sanitizer_common that it uses into one object, in which only
# the compiler's ABI, the public API and the interceptors stay global. No other name can then clash
# with the program's or with UBSan's.
#
# cmake -DLD= -DNM= -DOBJCOPY= -DSANITIZER_COMMON= -DOBJECTS= -DOUTPUT= [-DEXPORTS= | -DWRAPS=] -P
# EXPORTS is a --dynamic-list to write, and WRAPS a response file of --wrap flags.

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

run("${NM}" --defined-only ${OBJECTS})
string(REGEX MATCHALL " [A-Z] (__)?ctxsan_[A-Za-z0-9_]+" api "${output}")
list(TRANSFORM api REPLACE "^ . " "")
string(REGEX MATCHALL " t ctx_intercept_[A-Za-z0-9_]+" intercepted "${output}")
list(TRANSFORM intercepted REPLACE "^ t ctx_intercept_" "")
list(REMOVE_DUPLICATES intercepted)

set(globals ${intercepted})
if(WRAPS)
  list(TRANSFORM globals PREPEND __wrap_)
  list(JOIN intercepted "\n-Wl,--wrap=" flags)
  file(WRITE "${WRAPS}" "-Wl,--wrap=${flags}\n")
endif()
list(APPEND globals ${api})
if(EXPORTS)
  list(JOIN globals ";\n  " lines)
  file(WRITE "${EXPORTS}" "{\n  ${lines};\n};\n")
endif()

list(TRANSFORM globals PREPEND --undefined= OUTPUT_VARIABLE roots)
list(TRANSFORM globals PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)
run("${LD}" -r --gc-sections --force-group-allocation -T "${CMAKE_CURRENT_LIST_DIR}/text.ld"
    ${roots} ${OBJECTS} "${SANITIZER_COMMON}" -o "${OUTPUT}")

# What the discarded code wanted is still listed as undefined, and could pull in libraries.
run("${NM}" --undefined-only "${OUTPUT}")
string(REGEX MATCHALL "[^ \n]+\n" unneeded "${output}")
list(TRANSFORM unneeded REPLACE "(.+)\n" "--strip-unneeded-symbol=\\1")

# A program's own malloc need not come with memalign and its kin. Asking for them would then pull
# in libc's whole allocator, and clash.
list(FILTER intercepted INCLUDE REGEX "align|valloc")
list(TRANSFORM intercepted PREPEND --weaken-symbol=__real_ OUTPUT_VARIABLE optional)

run("${OBJCOPY}" ${kept} ${unneeded} ${optional} "${OUTPUT}")
