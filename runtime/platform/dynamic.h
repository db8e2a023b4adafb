/* dynamic.h: a loaded module's dynamic symbols and relocations, read from memory. */
#ifndef CTX_PLATFORM_DYNAMIC_H
#define CTX_PLATFORM_DYNAMIC_H

#include <elf.h>
#include <stddef.h>
#include <stdint.h>

struct ctx_relocations {
  const Elf64_Rela *begin, *end;
};

struct ctx_dynamic {
  const Elf64_Sym *symbols;
  const char *strings;
  const Elf64_Versym *versions;
  const uint32_t *gnu_hash, *hash;
  struct ctx_relocations relocations[2]; /* Of data, less the relative ones; and of the PLT. */
};

struct ctx_dynamic ctx_dynamic_read(uintptr_t bias, const Elf64_Dyn *section);

/* The default version of a symbol that the module defines, or null. */
const Elf64_Sym *ctx_dynamic_find(const struct ctx_dynamic *dynamic, const char *name);

size_t ctx_dynamic_symbol_count(const struct ctx_dynamic *dynamic);

#endif
