/* arena.c: small allocations share blocks. A large one has a mapping to itself, so that it can
 * grow by mremap, with no copy, and be given back alone. */
#include "common/support/arena.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"

#include <linux/mman.h>
#include <stdalign.h>
#include <stdint.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHECKED_ARENA
#endif
#endif

#ifdef CHECKED_ARENA /* Lets AddressSanitizer see an overrun between neighbours in a block. */
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { SHARED_BLOCK_SIZE = 256 << 10, LARGE = 32 << 10, FIRST_CAPACITY = 4 };

struct ctx_arena_block {
  alignas(max_align_t) struct ctx_arena_block *next;
  struct ctx_arena_block **link; /* What points at this block. */
  size_t size;
};

/* Precedes an array that grows. */
struct growable {
  alignas(max_align_t) size_t capacity; /* In bytes. */
};

static size_t checked_size(struct ctx_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
    _longjmp(arena->exhausted, 1);
  return bytes;
}

static void *link_block(struct ctx_arena *arena, struct ctx_arena_block *block, size_t size) {
  *block = (struct ctx_arena_block){arena->blocks, &arena->blocks, size};
  if (block->next)
    block->next->link = &block->next;
  arena->blocks = block;
  return block + 1;
}

static void unlink_block(struct ctx_arena_block *block) {
  *block->link = block->next;
  if (block->next)
    block->next->link = block->link;
}

static void *map_block(struct ctx_arena *arena, size_t bytes) {
  size_t size = sizeof(struct ctx_arena_block) + bytes;
  struct ctx_arena_block *block = ctx_pages_map(size);
  if (!block)
    _longjmp(arena->exhausted, 1);
  return link_block(arena, block, size);
}

static void unmap_block(struct ctx_arena_block *block) {
  unlink_block(block);
  ASAN_UNPOISON_MEMORY_REGION(block, block->size);
  ctx_pages_unmap(block, block->size);
}

static void *remap_block(struct ctx_arena *arena, struct ctx_arena_block *block, size_t bytes) {
  size_t size = sizeof *block + bytes;
  long moved = ctx_syscall(SYS_mremap, block, block->size, size, MREMAP_MAYMOVE);
  if (moved == -ENOSYS) {
    void *copy = memcpy(map_block(arena, bytes), block + 1, block->size - sizeof *block);
    unmap_block(block);
    return copy;
  }
  if (ctx_syscall_failed(moved))
    _longjmp(arena->exhausted, 1);
  block = (struct ctx_arena_block *)moved;
  unlink_block(block);
  return link_block(arena, block, size);
}

void *ctx_arena_array(struct ctx_arena *arena, size_t count, size_t size) {
  size_t bytes = checked_size(arena, count, size);
  if (bytes >= LARGE)
    return map_block(arena, bytes);
  size_t padded = (bytes + RED_ZONE + alignof(max_align_t) - 1) & -alignof(max_align_t);
  if (!arena->next || padded > (size_t)(arena->end - arena->next)) {
    arena->next = map_block(arena, SHARED_BLOCK_SIZE);
    arena->end = arena->next + SHARED_BLOCK_SIZE;
  }
  char *array = arena->next;
  arena->next += padded;
  ASAN_POISON_MEMORY_REGION(array + bytes, padded - bytes);
  return array;
}

void *ctx_arena_dense_array(struct ctx_arena *arena, size_t count, size_t size) {
  enum { POPULATE_WRITE = 23 }; /* Since Linux 5.14. Nothing is lost if it fails. */
  void *array = ctx_arena_array(arena, count, size);
  struct ctx_arena_block *block = (struct ctx_arena_block *)array - 1;
  if (count * size >= LARGE)
    ctx_syscall(SYS_madvise, block, block->size, POPULATE_WRITE);
  return array;
}

void ctx_arena_release(struct ctx_arena *arena, void *array, size_t count, size_t size) {
  if (array && checked_size(arena, count, size) >= LARGE)
    unmap_block((struct ctx_arena_block *)array - 1);
}

void *ctx_arena_grow(struct ctx_arena *arena, void *array, size_t count, size_t size) {
  if (count >= UINT32_MAX - 1) /* Tables are indexed by 32 bits. */
    _longjmp(arena->exhausted, 1);
  struct growable *header = array ? (struct growable *)array - 1 : NULL;
  if (!header || checked_size(arena, count + 1, size) > header->capacity) {
    size_t capacity = checked_size(arena, count + count / 2 + FIRST_CAPACITY, size);
    if (header && sizeof *header + header->capacity >= LARGE) {
      header = remap_block(arena, (struct ctx_arena_block *)header - 1, sizeof *header + capacity);
    } else {
      struct growable *larger = ctx_arena_array(arena, 1, sizeof *header + capacity);
      if (header)
        memcpy(larger + 1, array, header->capacity);
      header = larger;
    }
    header->capacity = capacity;
    array = header + 1;
  }
  memset((char *)array + count * size, 0, size);
  return array;
}

void ctx_arena_release_grown(void *array) {
  struct growable *header = array ? (struct growable *)array - 1 : NULL;
  if (header && sizeof *header + header->capacity >= LARGE)
    unmap_block((struct ctx_arena_block *)header - 1);
}

char *ctx_arena_string(struct ctx_arena *arena, const char *text, size_t length) {
  return memcpy(CTX_NEW(arena, char, length + 1), text, length);
}

void ctx_arena_free(struct ctx_arena *arena) {
  while (arena->blocks)
    unmap_block(arena->blocks);
  arena->next = arena->end = NULL;
}
