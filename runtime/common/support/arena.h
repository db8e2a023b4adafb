/* arena.h: memory that is freed all at once, for building and showing a profile.
 * It never uses malloc, since a profile may be written from a signal handler. */
#ifndef CTX_COMMON_SUPPORT_ARENA_H
#define CTX_COMMON_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stddef.h>

/* Zero it, and set `exhausted` with _setjmp before the first allocation. No allocation returns
 * null: when the system has no memory left, it jumps there. */
struct ctx_arena {
  jmp_buf exhausted;
  struct ctx_arena_block *blocks;
  char *next, *end;
};

/* A zeroed array, aligned for any type. */
void *ctx_arena_array(struct ctx_arena *arena, size_t count, size_t size);
#define CTX_NEW(arena, type, count) ((type *)ctx_arena_array(arena, count, sizeof(type)))

/* The same for one that will be written all over. Its pages come at once, not a fault at a time. */
void *ctx_arena_dense_array(struct ctx_arena *arena, size_t count, size_t size);
#define CTX_NEW_DENSE(arena, type, count)                                                          \
  ((type *)ctx_arena_dense_array(arena, count, sizeof(type)))

/* Gives such an array back early, if it is large enough to matter. */
void ctx_arena_release(struct ctx_arena *arena, void *array, size_t count, size_t size);

/* Makes room for element `count` of an array that only this function has allocated, starting from
 * null, and returns the array, which may have moved. The new element is zero. */
void *ctx_arena_grow(struct ctx_arena *arena, void *array, size_t count, size_t size);

/* As ctx_arena_release, for an array that has grown. */
void ctx_arena_release_grown(void *array);

/* Appends a zeroed element to such an array, and yields its address. */
#define CTX_PUSH(arena, array, count)                                                              \
  ((array) = (__typeof__(array))ctx_arena_grow(arena, (void *)(array), count, sizeof *(array)),    \
   &(array)[(count)++])

char *ctx_arena_string(struct ctx_arena *arena, const char *text, size_t length);

/* Frees everything. The arena can be used again. */
void ctx_arena_free(struct ctx_arena *arena);

#endif
