/* numbers.h: carries value numbers through memory and calls. events.h says what they mean.
 *
 * Every four bytes of memory have a cell, with the number of the value last stored there. A cell
 * that code with no hooks has made stale does little harm, as an operation's number depends on its
 * operands' bits too. */
#ifndef CTX_CORE_CLIENTS_NUMBERS_H
#define CTX_CORE_CLIENTS_NUMBERS_H

#include "core/base/common.h"

/* Spans of cells; null until some client needs numbers. */
extern CTX_HIDDEN uint64_t **ctx_number_spans;

/* Call with the lock held. */
void ctx_numbers_init(void);

/* Each of the values that these bytes hold next is a new one. */
CTX_INLINE void ctx_numbers_forget(uintptr_t address, uint64_t size) {
  if (CTX_UNLIKELY(ctx_number_spans))
    __ctxsan_copy_numbers(address, 0, size);
}

#endif
