/* interpose.c: finds the function behind an interceptor, and binds calls that the loader did not.
 * A static link needs neither. */
#include "interceptors/interpose.h"

#ifdef CTX_STATIC_LINK

void ctx_interpose_modules(void) {}
bool ctx_interpose_hand_over(const struct ctxsan_registration *unit) {
  (void)unit;
  return false;
}

#else

#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "ctxsan/abi_pure.h"
#include "interceptors/libc/lookup.h"
#include "platform/dynamic.h"
#include "platform/layout.h"
#include "platform/modules.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

__attribute__((visibility("hidden"))) extern struct ctx_interceptor __start_ctxsan_interceptors[],
    __stop_ctxsan_interceptors[];

#ifdef __x86_64__
enum {
  JUMP_SLOT = R_X86_64_JUMP_SLOT,
  GLOB_DAT = R_X86_64_GLOB_DAT,
  ABSOLUTE = R_X86_64_64,
  TLS_OFFSET = R_X86_64_TPOFF64
};
#else
enum {
  JUMP_SLOT = R_AARCH64_JUMP_SLOT,
  GLOB_DAT = R_AARCH64_GLOB_DAT,
  ABSOLUTE = R_AARCH64_ABS64,
  TLS_OFFSET = R_AARCH64_TLS_TPREL
};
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
  void *real = NULL;
  /* Before glibc 2.34, libpthread may come after us though libc comes before. */
  for (const struct link_map *map = own ? own : _r_debug.r_map; map && !real; map = map->l_next)
    real = is_own(map) ? NULL : definition(map, interceptor->symbol);
  return interceptor->real = real;
}

bool ctx_interceptor_in_effect(const struct ctx_interceptor *interceptor) {
  return first_definition(_r_debug.r_map, interceptor->symbol) == interceptor->ours;
}

static struct ctx_interceptor *interceptor_of(const char *name) {
  for (struct ctx_interceptor *interceptor = __start_ctxsan_interceptors;
       interceptor < __stop_ctxsan_interceptors; interceptor++)
    if (*name == *interceptor->symbol && !strcmp(name, interceptor->symbol))
      return interceptor;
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

/* A module's use of a symbol that it does not define. */
struct import {
  const struct ctx_image *image;
  const char *name;
  uint32_t type; /* Of the relocation. */
  void *value;
};

/* `choose` returns the new value, or null to keep the old. */
static void rebind(uintptr_t inside, void *(*choose)(const struct import *)) {
  struct ctx_image image;
  if (!ctx_image_at(inside, &image))
    return;
  struct ctx_dynamic dynamic = ctx_image_dynamic(&image);
  for (size_t i = 0; i < sizeof dynamic.relocations / sizeof *dynamic.relocations; i++) {
    for (const Elf64_Rela *at = dynamic.relocations[i].begin; at < dynamic.relocations[i].end;
         at++) {
      uint32_t type = ELF64_R_TYPE(at->r_info);
      const Elf64_Sym *symbol = &dynamic.symbols[ELF64_R_SYM(at->r_info)];
      void **slot = (void **)(image.bias + at->r_offset);
      struct ctx_segment segment;
      /* One with a value is defined here, or is a PLT entry that stands for the function. */
      if (symbol->st_shndx != SHN_UNDEF || at->r_addend ||
          (type != JUMP_SLOT && symbol->st_value) ||
          (type != JUMP_SLOT && type != GLOB_DAT && type != ABSOLUTE && type != TLS_OFFSET) ||
          (uintptr_t)slot % sizeof *slot)
        continue;
      void *chosen =
          choose(&(struct import){&image, dynamic.strings + symbol->st_name, type, *slot});
      if (chosen && *slot != chosen && ctx_segment_at((uintptr_t)slot, &segment) &&
          segment.writable)
        overwrite(&image, slot, chosen);
    }
  }
}

/* A pointer in data is left, since the program may have changed it by now. */
static void *bound_interceptor(const struct import *import) {
  const struct ctx_interceptor *interceptor =
      import->type == ABSOLUTE ? NULL : interceptor_of(import->name);
  return interceptor && interceptor->is_bound ? interceptor->ours : NULL;
}

/* Every module is bound, not only the new one: its threads may come from libstdc++ or libomp, and
 * it is the host that calls _exit and sigaction. The loader's lock is held, since this runs from a
 * constructor. */
void ctx_interpose_modules(void) {
  if (own_module_before_libc())
    return;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    if (!is_own(map))
      rebind((uintptr_t)map->l_ld, bound_interceptor);
}

/* This list is the first namespace's, whichever one asks. */
static bool is_in_first_namespace(const struct ctx_image *image) {
  const struct link_map *map = _r_debug.r_map;
  while (map && map->l_name != image->path)
    map = map->l_next;
  return map;
}

/* Whether a call that is not yet bound must reach the function behind our interceptor. */
static bool has_one_destination(const struct import *import) {
  struct ctx_image target;
  if (import->type != JUMP_SLOT || !ctx_image_at((uintptr_t)import->value, &target) ||
      target.bias != import->image->bias)
    return false;
  unsigned count = 0;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    count += definition(map, import->name) && !definition(map, "__ctxsan_bind");
  return count == 1;
}

static void *own_export(const struct import *import) {
  if (import->type == TLS_OFFSET) { /* Instrumented code uses two such variables. */
    if (!is_in_first_namespace(import->image))
      ctx_has_second_libc = true;
    void *variable = ctx_starts_with(import->name, "__ctxsan_summary") ? (void *)&__ctxsan_summary
                                                                       : (void *)&__ctxsan_tls;
    return (void *)((uintptr_t)variable - (uintptr_t)__builtin_thread_pointer());
  }
  const struct link_map *map = _r_debug.r_map;
  while (!is_own(map))
    map = map->l_next;
  return definition(map, import->name);
}

static void *own_definition(const struct import *import) {
  if (ctx_starts_with(import->name, "__ctxsan_") || ctx_starts_with(import->name, "ctxsan_"))
    return own_export(import);
  struct ctx_interceptor *interceptor = interceptor_of(import->name);
  bool is_bypassed =
      interceptor && import->value && import->value != interceptor->ours &&
      is_in_first_namespace(import->image) && ctx_interceptor_in_effect(interceptor) &&
      (import->value == ctx_interceptor_real(interceptor) || has_one_destination(import));
  return is_bypassed ? interceptor->ours : NULL;
}

/* With RTLD_DEEPBIND or dlmopen, a module finds a second copy of the runtime before this one, and
 * libc before our interceptors. This gives it what any other module gets. */
__attribute__((visibility("default"))) void __ctxsan_bind(uintptr_t inside,
                                                          ctx_image_finder *finder) {
  ctx_add_image_finder(finder);
  rebind(inside, own_definition);
}

/* A module that has no start files is first heard of when it registers. */
bool ctx_interpose_hand_over(const struct ctxsan_registration *unit) {
  const struct link_map *map = _r_debug.r_map;
  while (map && !definition(map, "__ctxsan_bind"))
    map = map->l_next;
  if (!map || is_own(map))
    return false;
  ((__typeof__(&__ctxsan_bind))definition(map, "__ctxsan_bind"))((uintptr_t)unit, ctx_image_at);
  ((void (*)(const struct ctxsan_registration *))definition(map, "__ctxsan_register"))(unit);
  return true;
}

/* The start files make each module call this for gprof, once it is relocated and before its
 * constructors, instrumented or not. An interceptor of dlopen would learn of it too late, and would
 * change whose search path is used. */
CTX_INTERCEPTOR(void, __gmon_start__, void) {
  __typeof__(&__ctxsan_bind) bind = first_definition(_r_debug.r_map, "__ctxsan_bind");
  if (bind)
    bind((uintptr_t)__builtin_return_address(0), ctx_image_at);
}

#endif
