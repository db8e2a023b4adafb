/* call.h: how a model tells the core what an uninstrumented function did to memory.
 *
 * The pass leaves such a call as it is, and runs a hook before it and, if asked, one after it.
 * The core finds the callee's model by symbol. A call to a function with no model is a call out,
 * as escape.h describes. Models run on the program's stack, perhaps in a
 * signal handler: they take no lock, allocate nothing and leave errno alone. */
#ifndef CTX_CORE_CALLS_CALL_H
#define CTX_CORE_CALLS_CALL_H

#include "core/modules/marks.h"
#include "core/objects/escape.h"
#include "platform/peek.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctx_call {
  const uint64_t *args;   /* Variadic ones too. Integers are sign-extended; a float is its bits. */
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
  /* Also runs while nothing is watched: for allocators that no interceptor sees. */
  bool always;
  bool is_watched_heap; /* It takes or frees a block through an interceptor. */
  bool is_unknown;      /* It knows nothing of the accesses, and calls ctx_call_unknown. */
};

/* A library's models. `find` returns null for a function that has none, and is called once for each
 * callee of each unit. The library that was added last is asked first. */
struct ctx_library {
  const struct ctx_model *(*find)(const char *symbol, const void *address);
  bool covers_instrumented; /* Its models also apply to the program's own definitions. */
  struct ctx_library *next;
};
void ctx_add_library(struct ctx_library *library);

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

/* The callee runs code with no model, which may read all that is lent. What it allocates is lent.
 */
void ctx_call_out(const struct ctx_call *call);
/* The report names the callee as one whose accesses are not counted. */
void ctx_call_is_blind_spot(const struct ctx_call *call);
/* As for a callee with no model: a blind spot, and a call out that is lent every argument. */
void ctx_call_unknown(const struct ctx_call *call);

#endif
