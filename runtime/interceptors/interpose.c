/* interpose.c: finds the function behind an interceptor, and binds calls that the loader did not.
 * A static link needs neither. */
#include "interceptors/interpose.h"

#ifdef CTX_STATIC_LINK

void ctx_interpose_modules(void) {}

#else

#include "platform/dynamic.h"
#include "platform/layout.h"
#include "platform/modules.h"
#include "support/syscall.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

__attribute__((visibility("hidden"))) extern struct ctx_interceptor __start_ctxsan_interceptors[],
    __stop_ctxsan_interceptors[];

#ifdef __x86_64__
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOB_DAT = R_X86_64_GLOB_DAT };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOB_DAT = R_AARCH64_GLOB_DAT };
#endif

static bool is_own(const struct link_map *map) { return map->l_ld == _DYNAMIC; }

static void *definition(const struct link_map *map, const char *name) {
  struct ctx_dynamic dynamic = ctx_dynamic_read(map->l_addr, map->l_ld);
  const Elf64_Sym *symbol = ctx_dynamic_find(&dynamic, name);
  if (!symbol)
    return NULL;
  void *address = (void *)(map->l_addr + symbol->st_value);
  if (ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC)
    return address;
#ifdef __x86_64__
  return ((void *(*)(void))address)();
#else
  return ((void *(*)(uint64_t))address)(getauxval(AT_HWCAP));
#endif
}

/* The loader lists modules in the order in which it searches them. This is ours, or null if libc
 * comes first and so hides our definitions. */
static const struct link_map *own_module_before_libc(void) {
  const struct link_map *map = _r_debug.r_map;
  for (; map && !is_own(map); map = map->l_next)
    if (definition(map, "gnu_get_libc_version"))
      return NULL;
  return map;
}

static void *first_definition(const struct link_map *from, const char *name) {
  void *found = NULL;
  for (; from && !found; from = from->l_next)
    found = definition(from, name);
  return found;
}

void *ctx_interceptor_resolve(struct ctx_interceptor *interceptor) {
  const struct link_map *own = own_module_before_libc();
  return interceptor->real =
             first_definition(own ? own->l_next : _r_debug.r_map, interceptor->symbol);
}

bool ctx_interceptor_in_effect(const struct ctx_interceptor *interceptor) {
  return first_definition(_r_debug.r_map, interceptor->symbol) == interceptor->ours;
}

static void *replacement(const char *name) {
  for (struct ctx_interceptor *interceptor = __start_ctxsan_interceptors;
       interceptor < __stop_ctxsan_interceptors; interceptor++)
    if (interceptor->is_bound && *name == *interceptor->symbol &&
        !strcmp(name, interceptor->symbol))
      return interceptor->ours;
  return NULL;
}

static void overwrite(const struct ctx_image *image, void **slot, void *value) {
  /* The loader has made the whole pages of this range read-only. */
  const Elf64_Phdr *relro = ctx_image_header(image, PT_GNU_RELRO);
  uintptr_t page = (uintptr_t)slot & -CTX_PAGE, begin = relro ? image->bias + relro->p_vaddr : 0;
  bool is_protected =
      relro && page >= (begin & -CTX_PAGE) && page < ((begin + relro->p_memsz) & -CTX_PAGE);
  if (is_protected && ctx_syscall(SYS_mprotect, page, CTX_PAGE, PROT_READ | PROT_WRITE))
    return;
  __atomic_store_n(slot, value, __ATOMIC_RELAXED);
  if (is_protected)
    ctx_syscall(SYS_mprotect, page, CTX_PAGE, PROT_READ);
}

static void bind_calls(const struct link_map *map) {
  struct ctx_image image;
  if (!ctx_image_at((uintptr_t)map->l_ld, &image))
    return;
  struct ctx_dynamic dynamic = ctx_dynamic_read(map->l_addr, map->l_ld);
  for (size_t i = 0; i < sizeof dynamic.relocations / sizeof *dynamic.relocations; i++) {
    for (const Elf64_Rela *at = dynamic.relocations[i].begin; at < dynamic.relocations[i].end;
         at++) {
      uint32_t type = ELF64_R_TYPE(at->r_info);
      const Elf64_Sym *symbol = &dynamic.symbols[ELF64_R_SYM(at->r_info)];
      /* One with a value is defined here, or is a PLT entry that stands for the function. */
      if ((type != JUMP_SLOT && type != GLOB_DAT) || symbol->st_shndx != SHN_UNDEF ||
          (type == GLOB_DAT && symbol->st_value))
        continue;
      void *ours = replacement(dynamic.strings + symbol->st_name);
      void **slot = (void **)(map->l_addr + at->r_offset);
      if (ours && *slot != ours)
        overwrite(&image, slot, ours);
    }
  }
}

/* Every module is bound, not only the new one: its threads may come from libstdc++ or libomp, and
 * it is the host that calls _exit and sigaction. The loader's lock is held, since this runs from a
 * constructor. */
void ctx_interpose_modules(void) {
  if (own_module_before_libc())
    return;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    if (!is_own(map))
      bind_calls(map);
}

#endif
