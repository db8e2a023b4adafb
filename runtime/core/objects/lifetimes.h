/* lifetimes.h: tells clients, and the map of owners, where objects begin and end. */
#ifndef CTX_CORE_OBJECTS_LIFETIMES_H
#define CTX_CORE_OBJECTS_LIFETIMES_H

#include "core/base/watch.h"
#include "ctxsan/events.h"

/* Test ctx_watch.lifetimes first. Only a custom object has a name here. */
void ctx_lifetime_begin(struct ctxsan_allocation allocation, const char *name);
void ctx_lifetime_end(struct ctxsan_allocation allocation);

/* The context of the call in progress, which is an allocator's. */
struct ctxsan_allocation ctx_allocation(enum ctxsan_object_kind kind, uintptr_t begin,
                                        uint64_t size);

/* This part of a stack is used anew, by code whose variables we do not see begin. */
void ctx_unseen_variables(uintptr_t begin, uint64_t size);

#endif
