/* clang_options.h: as much of clang's command line as the driver has to know. */
#ifndef CTX_DRIVER_CLANG_OPTIONS_H
#define CTX_DRIVER_CLANG_OPTIONS_H

#include <stdbool.h>

enum ctx_input { CTX_INPUT_SOURCE, CTX_INPUT_HEADER, CTX_INPUT_ASSEMBLY, CTX_INPUT_LINKER };

/* `language` is the argument of the last -x, or null. */
enum ctx_input ctx_clang_input_kind(const char *path, const char *language);

/* The next word is this option's value, and so neither an option nor an input. */
bool ctx_clang_takes_value(const char *option);
bool ctx_clang_stops_before_link(const char *option);

#endif
