/* elf_file.h: the sections of an ELF file, which the loader does not map. Nothing in the file is
 * trusted, since it may have been replaced after it was loaded. */
#ifndef CTX_PLATFORM_ELF_FILE_H
#define CTX_PLATFORM_ELF_FILE_H

#include "platform/modules.h"
#include "platform/system.h"

/* The bytes are null if there is no such section. */
struct ctx_mapped_file ctx_elf_section(struct ctx_mapped_file file, const char *name);

/* Whether the module was loaded from this file, as far as the program headers tell. */
bool ctx_elf_is_image(struct ctx_mapped_file file, const struct ctx_image *image);

/* Maps the file that a distribution's debug package has for this one, if it is installed. */
struct ctx_mapped_file ctx_elf_map_debug_file(struct ctx_mapped_file file);

#endif
