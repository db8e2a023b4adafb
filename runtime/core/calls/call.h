/* call.h: how a model tells the core what an uninstrumented function did to memory.
 *
 * The pass leaves such a call as it is, and runs a hook before it and, if asked, one after it.
 * The core finds the callee's model by symbol. A call to a function with no model is a call out,
 * as escape.h describes. Models run on the program's stack, perhaps in a
 * signal handler: they take no lock, allocate nothing and leave errno alone. */
#ifndef CTX_CORE_CALLS_CALL_H
#define CTX_CORE_CALLS_CALL_H

#include "platform/peek.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctx_call {
  const uint64_t *args;   /* Variadic ones too. Integers are sign-extended; floating point is 0. */
  uint32_t arg_count;     /* A program may declare a function wrongly: check before indexing. */
  uint64_t pointers;      /* Bit i is set if argument i is a pointer. */
  uint64_t result;        /* After the call; as for an argument. */
  uint32_t handle;        /* The call's context. */
  uint16_t ticket;        /* The core's. */
  bool hides_allocations; /* The callee is an uninstrumented allocator with no interceptor. */
  uint32_t target;        /* The core's. */
  uint64_t note;          /* The model's, from `before` to `after`. */
};

struct ctx_model {
  const char *symbol;
  /* Returns whether `after` should run. Null means that the function touches no memory. */
  bool (*before)(const struct ctx_model *model, struct ctx_call *call);
  /* Does not run if the callee throws, is cancelled or jumps away. */
  void (*after)(const struct ctx_model *model, struct ctx_call *call);
  const void *data;
  /* Also runs while nothing is watched, and if the callee is instrumented: for allocators. */
  bool always;
};

/* The model of a libc function, or null. Called once for each callee of each unit. */
const struct ctx_model *ctx_libc_model(const char *symbol);

/* The same for libstdc++, and for Flang's runtime. */
const struct ctx_model *ctx_libstdcxx_model(const char *symbol);
const struct ctx_model *ctx_fortran_model(const char *symbol);

/* The model of a function that begins, ends or protects objects, or null. Clears *is_needed_always
 * if an interceptor sees the same events. */
const struct ctx_model *ctx_allocator_model(const char *symbol, const void *address,
                                            bool *is_needed_always);

/* The callee loads these bytes, which hold now what it saw. They must be readable. */
void ctx_call_load(const struct ctx_call *call, const void *from, size_t size);

/* In `before`: the callee will store `size` bytes, from `value` or all equal to `byte`. */
void ctx_call_store(const struct ctx_call *call, void *to, const void *value, size_t size);
void ctx_call_fill(const struct ctx_call *call, void *to, int byte, size_t size);

/* For a store whose value or length is known only afterwards. In `before`, name each buffer that
 * may be written, so that its old bytes can show a silent store; a bad pointer is harmless there,
 * and a capacity of SIZE_MAX means unknown. In `after`, say what was written. */
void ctx_call_may_store(struct ctx_call *call, void *to, size_t capacity);
void ctx_call_stored(const struct ctx_call *call, void *to, size_t size);

/* These only clear the unread state, and are no loads. Any address is harmless. */
void ctx_take_as_read(const void *begin, size_t size);
/* The whole object at this address, but not those that it points to. */
void ctx_take_object_as_read(const void *inside);
/* The callee may put a pointer in these bytes, by a store that is not counted. */
void ctx_stored_unseen(const void *begin, size_t size);

/* Uninstrumented code may keep this pointer, and follow it at any call out: see escape.h. */
void ctx_lend(const void *pointer);
bool ctx_is_lent(const void *address);
/* The callee runs code with no model, which may read all that is lent. What it allocates is lent.
 */
void ctx_call_out(const struct ctx_call *call);
/* The first part of that alone. */
void ctx_take_lent_as_read(void);
/* The thread signals another, or a process, which may be running such code. */
void ctx_synchronize(void);

/* The report names the callee as one whose accesses are not counted. */
void ctx_call_is_blind_spot(const struct ctx_call *call);
/* As for a callee with no model: a blind spot, and a call out that is lent every argument. */
void ctx_call_unknown(const struct ctx_call *call);

/* Whether this is the address of an instrumented function. Any address is harmless. */
bool ctx_is_instrumented(const void *function);

#endif
