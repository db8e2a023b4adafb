# The HTML viewer, as text inside the ctxsan command. Building it needs nothing but CMake.

# Each module follows those that it uses. Without them the page has no treemap and no charts.
set(d3_modules array color format interpolate scale path shape hierarchy)
set(d3_packages "node-d3-hierarchy node-d3-scale node-d3-shape")
set(CTXSAN_D3_DIR /usr/share/nodejs CACHE PATH "The folder of d3's modules, for the HTML export")

list(TRANSFORM d3_modules REPLACE ".+" "${CTXSAN_D3_DIR}/d3-\\0/dist/d3-\\0.min.js" OUTPUT_VARIABLE d3)
set(notices "")
foreach(module script IN ZIP_LISTS d3_modules d3)
  unset(notice)
  find_file(notice NAMES LICENSE copyright NO_CACHE NO_DEFAULT_PATH
            PATHS "${CTXSAN_D3_DIR}/d3-${module}" "${CTXSAN_D3_DIR}/../doc/node-d3-${module}")
  if(NOT EXISTS "${script}" OR NOT notice)
    message(STATUS "HTML pages will have no treemap or charts without d3 (Debian: ${d3_packages})")
    set(d3 "")
    set(notices "")
    break()
  endif()
  list(APPEND notices "${notice}")
endforeach()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS *.js)
file(GLOB styles CONFIGURE_DEPENDS styles/*.css)
add_custom_command(
  OUTPUT viewer.c
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=${modules}" "-DSTYLES=${styles}" "-DD3=${d3}"
          "-DNOTICES=${notices}" "-DD3_PACKAGES=${d3_packages}" -DOUTPUT=viewer.c
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Bundle.cmake"
  DEPENDS Bundle.cmake page.html ${modules} ${styles} ${d3} ${notices}
  VERBATIM)
add_library(ctxsan-viewer STATIC "${CMAKE_CURRENT_BINARY_DIR}/viewer.c")
