# The pkg-config files, the manual's pages, and what `cpack` needs for a .deb and a tarball.

function(ctxsan_pkg_config name description libs)
  set(file "${PROJECT_BINARY_DIR}/lib/pkgconfig/${name}.pc")
  configure_file(tools/cmake/pkg-config.pc.in "${file}" @ONLY)
  install(FILES "${file}" DESTINATION lib/pkgconfig)
endfunction()

# A client links nothing: the program that loads it has the runtime.
ctxsan_pkg_config(ctxsan "Headers for CtxSan's clients and annotations" "")
ctxsan_pkg_config(ctxsan-profile "The library that reads CtxSan's profiles"
                  "-L\${libdir} -Wl,-rpath,\${libdir} -lctxsan-profile")

install(DIRECTORY docs DESTINATION share/doc/ctxsan)
install(FILES README.md DESTINATION share/doc/ctxsan)
install(FILES LICENSE DESTINATION share/doc/ctxsan RENAME copyright)

set(llvm ${CTXSAN_LLVM_MAJOR})
set(CPACK_PACKAGE_NAME ctxsan)
set(CPACK_PACKAGE_CONTACT "The CtxSan developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Sanitizer for wasted work")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds dead stores, silent stores and redundant loads, with their call paths,
in C, C++, Fortran and Rust programs built with LLVM ${llvm}.")
set(CPACK_PACKAGE_FILE_NAME "ctxsan-${PROJECT_VERSION}-llvm${llvm}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_GENERATOR TGZ)

# The dependencies below hold only for Debian's own LLVM.
find_program(CTXSAN_SHLIBDEPS dpkg-shlibdeps)
if(CTXSAN_SHLIBDEPS AND CTXSAN_LLVM_PREFIX STREQUAL "/usr/lib/llvm-${llvm}")
  list(APPEND CPACK_GENERATOR DEB)
endif()
# The parallel merge is a .deb of its own, so that the main one needs no MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME ctxsan)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets `ctxsan merge --mpi` share its work among the ranks of a job.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "ctxsan (= ${PROJECT_VERSION}-llvm${llvm})")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE "llvm${llvm}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(CTXSAN_CROSS) # With that runtime, the .deb would depend on another architecture's libc.
  file(CONFIGURE OUTPUT native-deb.cmake @ONLY CONTENT [[
if(CPACK_GENERATOR STREQUAL "DEB")
  file(REMOVE_RECURSE "${CPACK_TEMPORARY_DIRECTORY}/main/usr/@CTXSAN_CROSS@-linux-gnu")
endif()
]])
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_BINARY_DIR}/native-deb.cmake")
endif()
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "clang-${llvm}, llvm-${llvm}, libclang-rt-${llvm}-dev, lld-${llvm}")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "clang-tools-${llvm}")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "flang-${llvm}, cmake, pkgconf, ctxsan-mpi")
include(CPack)
