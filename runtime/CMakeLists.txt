# The driver links these files of lib/ctxsan, and knows nothing else of the runtime:
#   libctxsan.a, exports.list          a dynamic executable
#   libctxsan-static.a, static.flags   -static and -static-pie
#   libctxsan.so                       -shared
set(output "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${output}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${output}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ctxsan-runtime-objects OBJECT ${sources})
target_compile_options(ctxsan-runtime-objects PRIVATE
                       -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE)

add_library(ctxsan-runtime-archive STATIC $<TARGET_OBJECTS:ctxsan-runtime-objects>)
add_library(ctxsan-runtime-static STATIC $<TARGET_OBJECTS:ctxsan-runtime-objects>)
add_library(ctxsan-runtime-shared SHARED $<TARGET_OBJECTS:ctxsan-runtime-objects>)
set_target_properties(ctxsan-runtime-archive ctxsan-runtime-shared PROPERTIES OUTPUT_NAME ctxsan)
set_target_properties(ctxsan-runtime-static PROPERTIES OUTPUT_NAME ctxsan-static)
# Lazy binding would clobber the registers that the hooks promise to keep.
target_link_options(ctxsan-runtime-shared PRIVATE LINKER:-z,now LINKER:-z,nodelete)

file(CONFIGURE OUTPUT "${output}/exports.list" CONTENT "{ __ctxsan_*; ctxsan_*; };\n")
file(CONFIGURE OUTPUT "${output}/static.flags" CONTENT "\n")

add_custom_target(ctxsan-runtime)
add_dependencies(ctxsan-runtime ctxsan-runtime-archive ctxsan-runtime-static ctxsan-runtime-shared)
install(TARGETS ctxsan-runtime-archive ctxsan-runtime-static ctxsan-runtime-shared
        DESTINATION ${CTXSAN_LIB_DIR})
install(FILES "${output}/exports.list" "${output}/static.flags" DESTINATION ${CTXSAN_LIB_DIR})
