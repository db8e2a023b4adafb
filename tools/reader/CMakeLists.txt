# The library behind <ctxsan/profile.h>. It takes what it needs of the command's code.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(ctxsan-profile SHARED profile.c table.c)
target_link_libraries(ctxsan-profile PRIVATE ctxsan-library)
target_link_options(ctxsan-profile PRIVATE "-Wl,--version-script=${exports}" LINKER:--as-needed)
set_target_properties(ctxsan-profile PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS ctxsan-profile DESTINATION lib)
