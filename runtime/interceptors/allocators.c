#include "interceptors/allocators.h"

#include "core/accesses/shadow.h"
#include "core/contexts/tree.h"
#include "core/lifecycle.h"
#include "core/objects/objects.h"
#include "interceptors/interpose.h"
#include "platform/room.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/types.h>

bool ctx_heap_is_intercepted, ctx_mappings_are_intercepted;

CTX_NOINLINE bool ctx_made_room(uint64_t size) {
  uint64_t limit = ctx_address_space_limit();
  if (!ctx_running || limit == CTX_UNLIMITED || size >= limit)
    return false;
  enum { SLACK = 128 << 20 }; /* An allocator may ask the kernel for this much more. */
  uint64_t used = ctx_address_space_used();
  return (!used || used + size + SLACK > limit) && ctx_shadow_surrender();
}

/* Evaluates `call` again if it gave `failure` and room could be made. */
#define WITH_ROOM(call, failure, size)                                                             \
  __extension__({                                                                                  \
    __auto_type result = call;                                                                     \
    CTX_UNLIKELY(result == (failure)) && (size) && ctx_made_room(size) ? call : result;            \
  })

CTX_INLINE void *begun(void *block, uint64_t size, uint32_t zeroed) {
  if (ctx_running)
    ctx_block_begin((uintptr_t)block, size, zeroed);
  return block;
}

CTX_INTERCEPTOR(void *, malloc, size_t size) {
  return begun(WITH_ROOM(CTX_REAL(malloc)(size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(void *, calloc, size_t count, size_t size) {
  void *block = WITH_ROOM(CTX_REAL(calloc)(count, size), NULL, count * size);
  return begun(block, count * size, ctx_running ? ctx_call_handle(__ctxsan_tls.call) : 0);
}

/* Only the model blames unread bytes: an uninstrumented caller may have read them. */
CTX_INTERCEPTOR(void, free, void *block) {
  if (ctx_running)
    ctx_block_end((uintptr_t)block, 0);
  CTX_REAL(free)(block);
}

/* The old block ends first, since another thread may be given its memory before this returns. */
CTX_INTERCEPTOR(void *, realloc, void *block, size_t size) {
  uint64_t old_size = ctx_running ? ctx_block_end((uintptr_t)block, 0) : 0;
  void *moved = WITH_ROOM(CTX_REAL(realloc)(block, size), NULL, size);
  if (!moved && size)
    begun(block, old_size, 0);
  return begun(moved, size, 0);
}

CTX_INTERCEPTOR(void *, aligned_alloc, size_t alignment, size_t size) {
  return begun(WITH_ROOM(CTX_REAL(aligned_alloc)(alignment, size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(void *, memalign, size_t alignment, size_t size) {
  return begun(WITH_ROOM(CTX_REAL(memalign)(alignment, size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(int, posix_memalign, void **block, size_t alignment, size_t size) {
  int error = WITH_ROOM(CTX_REAL(posix_memalign)(block, alignment, size), ENOMEM, size);
  if (!error)
    begun(*block, size, 0);
  return error;
}

static void *mapped(void *mapping, size_t size, bool is_shared) {
  if (ctx_running && mapping != MAP_FAILED)
    ctx_mapping_begin((uintptr_t)mapping, size, is_shared);
  return mapping;
}

#define INTERCEPT_MMAP(name)                                                                       \
  CTX_INTERCEPTOR(void *, name, void *at, size_t size, int access, int flags, int fd,              \
                  off_t from) {                                                                    \
    return mapped(WITH_ROOM(CTX_REAL(name)(at, size, access, flags, fd, from), MAP_FAILED,         \
                            errno == ENOMEM ? size : 0),                                           \
                  size, flags & MAP_SHARED);                                                       \
  }
INTERCEPT_MMAP(mmap)
INTERCEPT_MMAP(mmap64)

CTX_INTERCEPTOR(int, munmap, void *at, size_t size) {
  if (ctx_running)
    ctx_mapping_end((uintptr_t)at, size);
  return CTX_REAL(munmap)(at, size);
}

CTX_INTERCEPTOR(void *, mremap, void *at, size_t old_size, size_t size, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  void *to = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : NULL;
  va_end(rest);
  bool is_shared = ctx_running && ctx_mapping_end((uintptr_t)at, old_size);
  void *moved = WITH_ROOM(CTX_REAL(mremap)(at, old_size, size, flags, to), MAP_FAILED,
                          errno == ENOMEM && size > old_size ? size - old_size : 0);
  if (moved == MAP_FAILED && errno == ENOMEM)
    mapped(at, old_size, is_shared);
  return mapped(moved, size, is_shared);
}

CTX_INTERCEPTOR(int, mprotect, void *at, size_t size, int access) {
  if (ctx_running && !(access & PROT_READ))
    ctx_protecting((uintptr_t)at, size);
  return CTX_REAL(mprotect)(at, size, access);
}

void ctx_allocators_init(void) {
  ctx_heap_is_intercepted = CTX_IN_EFFECT(malloc) && CTX_IN_EFFECT(free);
  ctx_mappings_are_intercepted = CTX_IN_EFFECT(mmap) && CTX_IN_EFFECT(munmap);
  ctx_blocks_are_readable = ctx_heap_is_intercepted;
}
