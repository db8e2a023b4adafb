/* callback.h: entries from uninstrumented code: callbacks, signal handlers and new fibers.
 * The machine's stack supplies the frames in between. */
#ifndef CTX_CORE_CALLS_CALLBACK_H
#define CTX_CORE_CALLS_CALLBACK_H

#include "core/contexts/tree.h"

/* In the word that a signal handler saves: the word that it interrupted had CTXSAN_CALL_NOTIFY. */
#define CTX_CALL_WAS_NOTIFY 4u

enum ctx_caller {
  CTX_CALLER_FOREIGN,   /* The frame is found, and tls.call holds the word to save. */
  CTX_CALLER_DIRECT,    /* No frame lies in between after all. */
  CTX_CALLER_OUTERMOST, /* A jump or an exception has left all instrumented code. */
};

enum ctx_caller ctx_callback_enter(struct ctx_thread *thread, uint64_t word,
                                   const struct ctxsan_function *function, void *const *return_slot,
                                   struct ctx_frame **frame);

/* The same without unwinding, if the stack is as it was at an earlier entry; or else null. */
struct ctx_frame *ctx_callback_known(struct ctx_thread *thread, uint64_t word,
                                     const struct ctxsan_function *function,
                                     void *const *return_slot);

#endif
