file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

# The fast paths that the pass inlines. Type-based aliasing is off because they join code that has
# its own ideas of type, and an argument that they do not use may be undefined.
set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/inlined.bc")
add_custom_command(
  OUTPUT "${bitcode}" DEPFILE "${bitcode}.d" DEPENDS "${PROJECT_SOURCE_DIR}/runtime/analyses/waste/inlined.c"
  COMMAND "${CMAKE_C_COMPILER}" -std=gnu11 -O2 -fPIC -ftls-model=initial-exec -fno-strict-aliasing
          -Xclang -no-enable-noundef-analysis
          -Wall -Wextra -I "${PROJECT_SOURCE_DIR}/runtime" -I "${PROJECT_SOURCE_DIR}/include"
          -I "${PROJECT_BINARY_DIR}/generated"
          -MD -MF "${bitcode}.d" -emit-llvm -c "${PROJECT_SOURCE_DIR}/runtime/analyses/waste/inlined.c"
          -o "${bitcode}"
  VERBATIM)
set_source_files_properties(hooks/Inliner.cpp PROPERTIES OBJECT_DEPENDS "${bitcode}"
                            COMPILE_DEFINITIONS "CTXSAN_BITCODE=\"${bitcode}\"")

# It links no LLVM library: the compiler that loads it has them.
set(support "${PROJECT_SOURCE_DIR}/runtime/common/support")
add_library(ctxsan-pass MODULE ${sources} "${support}/demangle.c" "${support}/demangle_d.c")
target_include_directories(ctxsan-pass PRIVATE .)
target_include_directories(ctxsan-pass SYSTEM PRIVATE "${CTXSAN_LLVM_INCLUDEDIR}")
target_compile_options(ctxsan-pass PRIVATE -fno-exceptions
                       $<$<NOT:$<BOOL:${CTXSAN_LLVM_HAS_RTTI}>>:-fno-rtti>)
if(CTXSAN_QUICK_BUILD)
  set(headers Analysis/LoopInfo Analysis/ScalarEvolution Analysis/TargetLibraryInfo
              Analysis/TargetTransformInfo Analysis/ValueTracking IR/DebugInfo IR/Dominators
              IR/IRBuilder IR/InstIterator IR/IntrinsicInst IR/Module Support/CommandLine
              Transforms/Utils/BasicBlockUtils Transforms/Utils/Cloning Transforms/Utils/LoopUtils)
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<llvm/\\0.h$<ANGLE-R>>")
  target_precompile_headers(ctxsan-pass PRIVATE ${headers})
  target_compile_options(ctxsan-pass PRIVATE -O0)
endif()
set_target_properties(ctxsan-pass PROPERTIES
  PREFIX "" SUFFIX "" OUTPUT_NAME ${CTXSAN_PLUGIN} VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CTXSAN_LIB_DIR}")
install(TARGETS ctxsan-pass DESTINATION ${CTXSAN_LIB_DIR})
