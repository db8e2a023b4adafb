/* dynamic.c: the tables of a dynamic section. It calls nothing, so it works before any set-up. */
#include "platform/dynamic.h"

#include <stdbool.h>

enum { HIDDEN_VERSION = 0x8000 };

struct ctx_dynamic ctx_dynamic_read(uintptr_t bias, const Elf64_Dyn *section) {
  struct ctx_dynamic dynamic = {0};
  const Elf64_Rela *data = NULL, *plt = NULL;
  size_t data_count = 0, relative_count = 0, plt_count = 0;
  for (const Elf64_Dyn *entry = section; entry && entry->d_tag != DT_NULL; entry++) {
    uintptr_t value = entry->d_un.d_val;
    /* The loader adds the bias in place, unless the section is read-only. */
    const void *pointer = (const void *)(value < bias ? value + bias : value);
    switch (entry->d_tag) {
    case DT_SYMTAB:
      dynamic.symbols = pointer;
      break;
    case DT_STRTAB:
      dynamic.strings = pointer;
      break;
    case DT_VERSYM:
      dynamic.versions = pointer;
      break;
    case DT_GNU_HASH:
      dynamic.gnu_hash = pointer;
      break;
    case DT_HASH:
      dynamic.hash = pointer;
      break;
    case DT_RELA:
      data = pointer;
      break;
    case DT_RELASZ:
      data_count = value / sizeof *data;
      break;
    case DT_RELACOUNT:
      relative_count = value;
      break;
    case DT_JMPREL:
      plt = pointer;
      break;
    case DT_PLTRELSZ:
      plt_count = value / sizeof *plt;
      break;
    }
  }
  if (data)
    dynamic.relocations[0] = (struct ctx_relocations){data + relative_count, data + data_count};
  if (plt)
    dynamic.relocations[1] = (struct ctx_relocations){plt, plt + plt_count};
  return dynamic;
}

struct gnu_table {
  uint32_t bucket_count, first_symbol;
  const uint32_t *buckets, *chains;
};

static struct gnu_table gnu_table(const uint32_t *words) {
  const uint32_t *buckets = words + 4 + 2 * words[2]; /* Past the header and the Bloom filter. */
  return (struct gnu_table){words[0], words[1], buckets, buckets + words[0]};
}

static bool ends_chain(const struct gnu_table *table, size_t symbol) {
  return table->chains[symbol - table->first_symbol] & 1;
}

static bool defines(const struct ctx_dynamic *dynamic, size_t index, const char *name) {
  if (dynamic->symbols[index].st_shndx == SHN_UNDEF ||
      (dynamic->versions && dynamic->versions[index] & HIDDEN_VERSION))
    return false;
  const char *own = dynamic->strings + dynamic->symbols[index].st_name;
  while (*own && *own == *name)
    own++, name++;
  return *own == *name;
}

const Elf64_Sym *ctx_dynamic_find(const struct ctx_dynamic *dynamic, const char *name) {
  if (!dynamic->gnu_hash) {
    for (size_t i = ctx_dynamic_symbol_count(dynamic); i--;)
      if (defines(dynamic, i, name))
        return &dynamic->symbols[i];
    return NULL;
  }
  struct gnu_table table = gnu_table(dynamic->gnu_hash);
  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + (unsigned char)*c;
  for (size_t i = table.buckets[hash % table.bucket_count]; i;
       i = ends_chain(&table, i) ? 0 : i + 1)
    if (defines(dynamic, i, name))
      return &dynamic->symbols[i];
  return NULL;
}

size_t ctx_dynamic_symbol_count(const struct ctx_dynamic *dynamic) {
  if (!dynamic->gnu_hash)
    return dynamic->hash ? dynamic->hash[1] : 0;
  struct gnu_table table = gnu_table(dynamic->gnu_hash);
  size_t last = 0;
  for (uint32_t i = 0; i < table.bucket_count; i++)
    if (table.buckets[i] > last)
      last = table.buckets[i];
  while (last && !ends_chain(&table, last))
    last++;
  return last + 1;
}
