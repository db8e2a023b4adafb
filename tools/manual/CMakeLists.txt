# The man pages and completion scripts. Making them runs ctxsan, which a cross build cannot.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(ctxsan-manual-writer main.c help.c pages.c completion.c)
target_link_libraries(ctxsan-manual-writer PRIVATE ctxsan-library)
set_target_properties(ctxsan-manual-writer PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(share "${PROJECT_BINARY_DIR}/share")
set(building "${PROJECT_SOURCE_DIR}/docs/building.md")
foreach(folder man/man1 man/man7 bash-completion/completions zsh/site-functions)
  file(MAKE_DIRECTORY "${share}/${folder}")
  install(DIRECTORY "${share}/${folder}/" DESTINATION share/${folder})
endforeach()
add_custom_command(OUTPUT "${share}/man/man1/ctxsan.1"
                   COMMAND ctxsan-manual-writer $<TARGET_FILE:ctxsan> "${building}" "${share}"
                   DEPENDS ctxsan ctxsan-manual-writer "${building}" VERBATIM)
add_custom_target(ctxsan-manual ALL DEPENDS "${share}/man/man1/ctxsan.1")
