#include "interceptors/allocators.h"

#include "core/base/process.h"
#include "core/calls/call.h"
#include "core/contexts/timer.h"
#include "core/contexts/tree.h"
#include "core/objects/escape.h"
#include "core/objects/objects.h"
#include "core/shadow/lent.h"
#include "interceptors/allocation/models.h"
#include "interceptors/interpose.h"
#include "platform/limits.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/types.h>

CTX_NOINLINE bool ctx_freed_address_space(uint64_t size) {
  uint64_t limit = ctx_address_space_limit();
  if (!ctx_running || limit == CTX_UNLIMITED || size >= limit)
    return false;
  ctx_shadow_surrender();
  return true;
}

CTX_INLINE bool is_for_library(void) { return ctx_is_call_out(__ctxsan_tls.call); }

/* A large block has pages of its own, and so no neighbours. */
CTX_INLINE void *begun(void *block, uint64_t size, uint32_t zeroed) {
  CTX_UNTIMED;
  if (ctx_running)
    ctx_block_begin((uintptr_t)block, size, zeroed, is_for_library());
  else if (block && size < CTX_MAY_BE_MAPPED)
    ctx_lent_unseen_blocks((uintptr_t)block, (uintptr_t)block + size);
  return block;
}

CTX_INTERCEPTOR(void *, malloc, size_t size) {
  return begun(CTX_RETRYING(CTX_REAL(malloc)(size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(void *, calloc, size_t count, size_t size) {
  void *block = CTX_RETRYING(CTX_REAL(calloc)(count, size), NULL, count * size);
  return begun(block, count * size, ctx_running ? ctx_call_handle(__ctxsan_tls.call) : 0);
}

/* Only the model blames unread bytes: an uninstrumented caller may have read them. */
CTX_INTERCEPTOR(void, free, void *block) {
  if (ctx_running) {
    CTX_UNTIMED;
    ctx_block_end((uintptr_t)block, 0);
  }
  CTX_REAL(free)(block);
}

CTX_INLINE struct ctx_resized resizing(void *block) {
  CTX_UNTIMED;
  return ctx_block_resizing((uintptr_t)block);
}

/* The old block ends first, since another thread may be given its memory before this returns. */
CTX_INTERCEPTOR(void *, realloc, void *block, size_t size) {
  if (!ctx_running)
    return begun(CTX_REAL(realloc)(block, size), size, 0);
  struct ctx_resized old = resizing(block);
  void *moved = CTX_RETRYING(CTX_REAL(realloc)(block, size), NULL, size);
  CTX_UNTIMED;
  bool has_failed = !moved && size;
  ctx_block_resized((uintptr_t)(has_failed ? block : moved), has_failed ? old.size : size, old,
                    is_for_library());
  return moved;
}

CTX_INTERCEPTOR(void *, aligned_alloc, size_t alignment, size_t size) {
  return begun(CTX_RETRYING(CTX_REAL(aligned_alloc)(alignment, size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(void *, memalign, size_t alignment, size_t size) {
  return begun(CTX_RETRYING(CTX_REAL(memalign)(alignment, size), NULL, size), size, 0);
}

CTX_INTERCEPTOR(int, posix_memalign, void **block, size_t alignment, size_t size) {
  int error = CTX_RETRYING(CTX_REAL(posix_memalign)(block, alignment, size), ENOMEM, size);
  if (!error) {
    begun(*block, size, 0);
    ctx_stored_unseen(block, sizeof *block);
  }
  return error;
}

static void *mapped(void *mapping, size_t size, unsigned flags) {
  CTX_UNTIMED;
  if (ctx_running && mapping != MAP_FAILED)
    ctx_mapping_begin((uintptr_t)mapping, size, flags | (is_for_library() ? CTX_OBJECT_LENT : 0));
  return mapping;
}

#define INTERCEPT_MMAP(name)                                                                       \
  CTX_INTERCEPTOR(void *, name, void *at, size_t size, int access, int flags, int fd,              \
                  off_t from) {                                                                    \
    return mapped(CTX_RETRYING(CTX_REAL(name)(at, size, access, flags, fd, from), MAP_FAILED,      \
                               errno == ENOMEM ? size : 0),                                        \
                  size, flags & MAP_SHARED ? CTX_OBJECT_SHARED : 0);                               \
  }
INTERCEPT_MMAP(mmap)
INTERCEPT_MMAP(mmap64)

CTX_INTERCEPTOR(int, munmap, void *at, size_t size) {
  if (ctx_running) {
    CTX_UNTIMED;
    ctx_mapping_end((uintptr_t)at, size);
  }
  return CTX_REAL(munmap)(at, size);
}

#ifndef MREMAP_DONTUNMAP
#define MREMAP_DONTUNMAP 4
#endif

CTX_INTERCEPTOR(void *, mremap, void *at, size_t old_size, size_t size, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  void *to = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : NULL;
  va_end(rest);
  unsigned handed_on = ctx_running ? ctx_mapping_resizing((uintptr_t)at, old_size) : 0;
  void *moved = CTX_RETRYING(CTX_REAL(mremap)(at, old_size, size, flags, to), MAP_FAILED,
                             errno == ENOMEM && size > old_size ? size - old_size : 0);
  if (moved == MAP_FAILED && errno == ENOMEM)
    mapped(at, old_size, handed_on);
  return mapped(moved, size, handed_on);
}

CTX_INTERCEPTOR(int, mprotect, void *at, size_t size, int access) {
  if (ctx_running && !(access & PROT_READ))
    ctx_protect((uintptr_t)at, size, false);
  int result = CTX_REAL(mprotect)(at, size, access);
  if (ctx_running && access & PROT_READ && !result)
    ctx_protect((uintptr_t)at, size, true);
  return result;
}

CTX_INTERCEPTOR(void *, shmat, int id, const void *at, int flags) {
  void *segment = CTX_REAL(shmat)(id, at, flags);
  if (ctx_running)
    ctx_segment_attached(id, segment);
  return segment;
}

CTX_INTERCEPTOR(int, shmdt, const void *segment) {
  if (ctx_running)
    ctx_segment_detaching(segment);
  return CTX_REAL(shmdt)(segment);
}

void ctx_allocators_init(void) {
  ctx_heap_is_intercepted = CTX_IN_EFFECT(malloc) && CTX_IN_EFFECT(free);
  ctx_mappings_are_intercepted = CTX_IN_EFFECT(mmap) && CTX_IN_EFFECT(munmap);
  ctx_blocks_are_readable = ctx_heap_is_intercepted;
  if (!ctx_heap_is_intercepted)
    ctx_lent_unseen_blocks(0, UINTPTR_MAX);
}
