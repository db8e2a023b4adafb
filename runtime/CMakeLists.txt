# The driver links these files of lib/ctxsan, and knows nothing else of the runtime:
#   libctxsan.a, exports.list          a dynamic executable
#   libctxsan-static.a, static.flags   -static and -static-pie
#   libctxsan.so                       -shared
include(Target.cmake)
set(output "${PROJECT_BINARY_DIR}/${destination}")
file(MAKE_DIRECTORY "${output}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${output}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${output}")

# -fno-plt: lazy binding would clobber the registers that hooks keep, and needs a deep stack.
add_compile_options(-fvisibility=hidden -ftls-model=initial-exec -fno-plt -fno-stack-protector
                    -fno-lto -fno-addrsig -fasynchronous-unwind-tables -U_FORTIFY_SOURCE)
add_compile_definitions(CTXSAN_BUILT_IN)
set_source_files_properties(platform/sanitizer.c PROPERTIES COMPILE_DEFINITIONS
                            "CTX_LLVM_SYMBOLIZER=\"${CTXSAN_LLVM_BINDIR}/llvm-symbolizer\"")

function(ctxsan_runtime_objects name sources)
  add_library(${runtime}-${name} OBJECT ${${sources}})
  target_compile_options(${runtime}-${name} PRIVATE ${ARGN})
endfunction()

# Only the code that differs between the three builds is compiled more than once.
file(GLOB_RECURSE common CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE core CONFIGURE_DEPENDS core/*.c analyses/*.c lifecycle/*.c)
file(GLOB interceptors CONFIGURE_DEPENDS interceptors/*.c lifecycle/process/*.c)
list(REMOVE_ITEM core ${interceptors} ${advice_sources})
list(REMOVE_ITEM common ${core} ${interceptors})
list(FILTER core EXCLUDE REGEX "/waste/inlined.c$")
set(in_executable -fPIE -ftls-model=local-exec)
ctxsan_runtime_objects(common common -fPIC -ffunction-sections)
ctxsan_runtime_objects(core core ${in_executable})
ctxsan_runtime_objects(core-pic core -fPIC)
ctxsan_runtime_objects(interceptors interceptors ${in_executable})
ctxsan_runtime_objects(interceptors-static interceptors ${in_executable} -DCTX_STATIC_LINK)
ctxsan_runtime_objects(interceptors-pic interceptors -fPIC)

function(ctxsan_runtime name type file)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "EXPORTS;WRAPS" "PARTS")
  list(TRANSFORM arg_PARTS PREPEND ${runtime}-)
  list(TRANSFORM arg_PARTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/ctxsan-${name}.o")
  add_custom_command(
    OUTPUT "${object}" ${arg_EXPORTS} ${arg_WRAPS}
    COMMAND "${CMAKE_COMMAND}" "-DLD=${linker}" "-DNM=${CMAKE_NM}"
            "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DSANITIZER_COMMON=${sanitizer_common}"
            "-DOBJECTS=${objects}" "-DOUTPUT=${object}" "-DEXPORTS=${arg_EXPORTS}"
            "-DWRAPS=${arg_WRAPS}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Prelink.cmake"
    DEPENDS ${arg_PARTS} ${objects} Prelink.cmake text.ld VERBATIM)
  add_library(${runtime}-${name} ${type} "${object}")
  set_target_properties(${runtime}-${name} PROPERTIES OUTPUT_NAME ${file} LINKER_LANGUAGE C)
  add_dependencies(${runtime} ${runtime}-${name})
  install(TARGETS ${runtime}-${name} DESTINATION ${destination})
  install(FILES ${arg_EXPORTS} ${arg_WRAPS} DESTINATION ${destination})
endfunction()

add_custom_target(${runtime})
ctxsan_runtime(archive STATIC ctxsan PARTS common core interceptors
               EXPORTS "${output}/exports.list")
ctxsan_runtime(static STATIC ctxsan-static PARTS common core interceptors-static
               WRAPS "${output}/static.flags")
ctxsan_runtime(shared SHARED ctxsan PARTS common core-pic interceptors-pic)
target_link_libraries(${runtime}-shared PRIVATE pthread dl) # Not part of libc before glibc 2.34.
# GNU ld would export the bounds of the interceptors' section.
file(CONFIGURE OUTPUT shared.map CONTENT "{ local: __start_*; __stop_*; };\n")
target_link_options(${runtime}-shared PRIVATE LINKER:-z,now LINKER:-z,nodelete
                    "-Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/shared.map")
