/* objects.h: where objects begin and end. An object begins with no history.
 * These may be called before the runtime starts, and while nothing is watched. */
#ifndef CTX_CORE_OBJECTS_OBJECTS_H
#define CTX_CORE_OBJECTS_OBJECTS_H

#include "core/shadow/regions.h"

/* A heap block this large may have a mapping of its own, which goes when it is freed. */
enum { CTX_MAY_BE_MAPPED = 128 << 10 };

/* `zeroed` is the context of the calloc that made it, or 0. */
void ctx_block_begin(uintptr_t begin, uint64_t size, uint32_t zeroed, bool is_lent);
/* Its unread bytes are blamed if there is a handle. Returns its size, or 0 if it was unknown. */
uint64_t ctx_block_end(uintptr_t begin, uint32_t handle);
/* The program has learnt that it may use this much of the block. */
void ctx_block_extend(uintptr_t begin, uint64_t size);

/* What a block or a mapping hands on to the one that it is resized into. */
struct ctx_resized {
  uint64_t size : 56, flags : 8;
};
struct ctx_resized ctx_block_resizing(uintptr_t begin);
void ctx_block_resized(uintptr_t begin, uint64_t size, struct ctx_resized old, bool is_lent);

void ctx_custom_begin(uintptr_t begin, uint64_t size, const char *name);
void ctx_custom_end(uintptr_t begin, uint32_t handle);

/* These take and return ctx_object_flags. The third is the second, before an mremap. */
void ctx_mapping_begin(uintptr_t begin, uint64_t size, unsigned flags);
void ctx_mapping_end(uintptr_t begin, uint64_t size);
unsigned ctx_mapping_resizing(uintptr_t begin, uint64_t size);
/* The program has called sbrk, which gave the old break. */
void ctx_break_moved(uintptr_t old, intptr_t change);

/* Call this before pages lose their readability, and after they get any other protection. */
void ctx_protect(uintptr_t begin, uint64_t size, bool is_readable);

/* The innermost object that holds this address. */
bool ctx_object_find(uintptr_t address, struct ctx_object *found);
/* So that its cards are classified as lent. */
void ctx_object_set_lent(const struct ctx_object *object);

/* Whether every known heap block can be read: none is freed unseen, and none was made unreadable.
 */
extern bool ctx_blocks_are_readable;

#endif
