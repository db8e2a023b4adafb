/* symbolize.c: names an address from the cheapest source that knows it: the dynamic symbols, the
 * file's symbol table, then a debug package's. llvm-symbolizer takes 0.2 s and 76 MB to start, so
 * it is asked only for the lines of a module that holds its own line tables. */
#include "platform/symbolize.h"

#include "common/support/demangle.h"
#include "common/support/out.h"
#include "platform/cfi.h"
#include "platform/dynamic.h"
#include "platform/elf_file.h"
#include "platform/symbol_server.h"

#include <limits.h>
#include <string.h>

/* The first goes with the main thread, and under QEMU the second is the emulator. */
static const char *executable(void) {
  return ctx_stat("/proc/self/exe", &(struct stat){0}) ? "/proc/thread-self/exe" : "/proc/self/exe";
}

struct symbol_table {
  const Elf64_Sym *symbols;
  size_t count;
  const char *strings;
  size_t strings_size;
};

/* Among aliases, people know `fputs` rather than `_IO_fputs`, and `open` rather than `open64`. */
static bool is_plainer(const char *name, const char *other) {
  size_t underscores = strspn(name, "_"), others = strspn(other, "_");
  return underscores != others ? underscores < others : strlen(name) < strlen(other);
}

static const char *search(struct ctx_arena *arena, struct symbol_table table, uintptr_t offset) {
  const char *best = NULL;
  for (size_t i = 0; i < table.count; i++) {
    const Elf64_Sym *symbol = &table.symbols[i];
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
        offset - symbol->st_value >= (symbol->st_size ? symbol->st_size : 1) ||
        symbol->st_name >= table.strings_size)
      continue;
    const char *name = table.strings + symbol->st_name;
    if (*name && (!best || is_plainer(name, best)))
      best = name;
  }
  /* Without a version, or the ".part.0" of a piece that the compiler split off. */
  return best ? ctx_arena_string(arena, best, 1 + strcspn(best + 1, "@.")) : NULL;
}

static const char *search_memory(struct ctx_arena *arena, const struct ctx_image *image,
                                 uintptr_t offset) {
  struct ctx_dynamic dynamic = ctx_image_dynamic(image);
  struct symbol_table table = {dynamic.symbols, ctx_dynamic_symbol_count(&dynamic), dynamic.strings,
                               SIZE_MAX};
  return search(arena, table, offset);
}

static const char *search_file(struct ctx_arena *arena, struct ctx_mapped_file file,
                               uintptr_t offset) {
  struct ctx_mapped_file symbols = ctx_elf_section(file, ".symtab");
  struct ctx_mapped_file strings = ctx_elf_section(file, ".strtab");
  if (!strings.size || strings.bytes[strings.size - 1])
    return NULL;
  struct symbol_table table = {(const Elf64_Sym *)symbols.bytes, symbols.size / sizeof(Elf64_Sym),
                               strings.bytes, strings.size};
  return search(arena, table, offset);
}

static const char *module_path(struct ctx_arena *arena, const struct ctx_image *image) {
  char buffer[PATH_MAX];
  const char *path =
      !*image->path && ctx_read_link(executable(), buffer, sizeof buffer) ? buffer : image->path;
  return ctx_arena_string(arena, path, strlen(path));
}

void ctx_symbolize(struct ctx_arena *arena, uintptr_t address, bool is_return_address,
                   struct ctx_symbol *out) {
  *out = (struct ctx_symbol){.file = "", .module = ""};
  struct ctx_image image;
  if (!ctx_image_at(address - is_return_address, &image)) {
    out->name = ctx_arena_format(arena, "0x%lx", address);
    return;
  }
  out->module = module_path(arena, &image);

  uintptr_t offset = address - is_return_address - image.bias;
  const char *name = search_memory(arena, &image, offset);
  bool has_lines = false;
  struct ctx_mapped_file file = ctx_map_file(*image.path ? image.path : executable());
  if (ctx_elf_is_image(file, &image)) {
    has_lines = ctx_elf_section(file, ".debug_line").size;
    if (!name)
      name = search_file(arena, file, offset);
    if (!name) {
      struct ctx_mapped_file debug_file = ctx_elf_map_debug_file(file);
      name = search_file(arena, debug_file, offset);
      ctx_unmap_file(debug_file);
    }
  }
  ctx_unmap_file(file);

  if (name) {
    out->name = ctx_demangle(arena, name);
  } else {
    /* The function's start, so that all its call sites have one name. */
    uintptr_t start = ctx_cfi_function(address - is_return_address);
    const char *slash = strrchr(out->module, '/');
    out->name = ctx_arena_format(arena, "%s+0x%lx", slash ? slash + 1 : out->module,
                                 (start ? start : address) - image.bias);
  }
  if (is_return_address && has_lines)
    ctx_symbol_server_locate(arena, address, out);
}

const char *ctx_demangle(struct ctx_arena *arena, const char *symbol) {
  char own[CTX_DEMANGLED_SIZE];
  if (ctx_demangle_unless_cxx(symbol, own))
    return ctx_arena_string(arena, own, strlen(own));
  const char *name = strncmp(symbol, "_Z", 2) ? NULL : ctx_symbol_server_demangle(arena, symbol);
  return name ? name : symbol;
}

void ctx_symbolize_begin(bool may_spawn) { ctx_symbol_server_open(may_spawn); }

void ctx_symbolize_end(void) { ctx_symbol_server_close(); }
