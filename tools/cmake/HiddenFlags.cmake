# clangd, clang-tidy and the other readers of compile_commands.json reject flags that stock clang
# lacks. So CMake is given each of ours as a macro, which the driver turns back into the flag.

function(_ctxsan_hide_flag result flag)
  string(MD5 name "${flag}")
  string(SUBSTRING ${name} 0 8 name)
  set(${result} "-DCTXSAN_FLAG_${name}=\"${flag}\"" PARENT_SCOPE)
endfunction()

# The same for the flags in a line for the shell.
function(_ctxsan_hide_flags_in result line)
  string(REGEX MATCHALL " -fsanitize(=|-)ctx[^ ]*" flags " ${line}")
  list(FILTER flags INCLUDE REGEX "^ -fsanitize(=ctx|-ctx-[^\"'\\$]+)$")
  set(line " ${line} ")
  foreach(flag IN LISTS flags)
    string(STRIP "${flag}" flag)
    _ctxsan_hide_flag(hidden "${flag}")
    string(REPLACE "\"" "\\\"" hidden "${hidden}")
    string(REPLACE " ${flag} " " ${hidden} " line "${line}")
  endforeach()
  string(STRIP "${line}" line)
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

# What those readers need in order to see the source as the driver does.
function(_ctxsan_preprocessor_flags result)
  get_filename_component(headers "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../include" ABSOLUTE)
  set(${result} -D__SANITIZE_CTX__=1 "-idirafter${headers}" PARENT_SCOPE)
endfunction()
