# Makes generated/ctxsan/analyses.def from the folders here, and sets `advice_sources`.
file(GLOB advice_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*/*advice.c")
file(GLOB found CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}"
     "${CMAKE_CURRENT_LIST_DIR}/*/analysis.def")
list(TRANSFORM found REPLACE "/.*" "")
# The order of reports. Any other folder comes after these.
set(declarations waste repeated_call calls time spatial_load spatial_value zero_bytes redundant_value
                 redundant_compute footprint reuse cache icache branch spills race sync trace ${found})
list(REMOVE_DUPLICATES declarations)
list(TRANSFORM declarations REPLACE ".+" "#include \"analyses/\\0/analysis.def\"")
list(JOIN declarations "\n" declarations)
configure_file("${CMAKE_CURRENT_LIST_DIR}/analyses.def.in" generated/ctxsan/analyses.def @ONLY)
