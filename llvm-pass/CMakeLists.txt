file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()

# It links no LLVM library: the compiler that loads it has them.
add_library(ctxsan-pass MODULE ${sources})
target_include_directories(ctxsan-pass SYSTEM PRIVATE "${CTXSAN_LLVM_INCLUDEDIR}")
target_compile_options(ctxsan-pass PRIVATE -fno-exceptions
                       $<$<NOT:$<BOOL:${CTXSAN_LLVM_HAS_RTTI}>>:-fno-rtti>)
set_target_properties(ctxsan-pass PROPERTIES
  PREFIX "" SUFFIX "" OUTPUT_NAME ${CTXSAN_PLUGIN} VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}")
install(TARGETS ctxsan-pass DESTINATION ${CTXSAN_LIB_DIR})
