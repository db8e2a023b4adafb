/* effect.h: one thing that a libc function does to memory. A row of the table is a list of these.
 *
 * Every effect keeps three rules. It misses no read, which would make a live store look dead. It
 * claims no store that did not happen; leaving one out is safe. And it follows a pointer unchecked
 * only where the callee would crash too. */
#ifndef CTX_LIBC_EFFECT_H
#define CTX_LIBC_EFFECT_H

#include "core/base/common.h"
#include "core/calls/call.h"

/* BEFORE(x) is the function ctx_libc_x. AFTER(x) is ctx_libc_x_after. AROUND(x) is both, and the
 * first says whether the second is needed, though another effect of the row may make it run.
 * notation.h says what each one means. */
// clang-format off
#define CTX_OPERATIONS(BEFORE, AROUND, AFTER)                                                      \
  /* ranges.c */                                                                                   \
  BEFORE(load) BEFORE(try_load) BEFORE(take) BEFORE(try_take) AROUND(store) AFTER(new_string)      \
  BEFORE(object) BEFORE(pointee) BEFORE(stores_pointer)                                            \
  /* lending.c */                                                                                  \
  BEFORE(lend) AFTER(lend_result) BEFORE(call_out) BEFORE(jump) BEFORE(signals) BEFORE(callback)   \
  BEFORE(random_state)                                                                             \
  /* strings.c */                                                                                  \
  BEFORE(copy) BEFORE(copy_through) BEFORE(copy_string) BEFORE(fill) AFTER(wipe)                   \
  BEFORE(compare) BEFORE(compare_strings) AFTER(search) AFTER(search_back) AFTER(span)             \
  AFTER(decode) BEFORE(convert) AFTER(duplicate)                                                   \
  /* tokens.c */                                                                                   \
  AROUND(next_token) BEFORE(next_token_at) BEFORE(next_field)                                      \
  /* numbers.c */                                                                                  \
  AROUND(parse_integer) BEFORE(parse_real)                                                         \
  /* streams.c */                                                                                  \
  BEFORE(flush) BEFORE(close) BEFORE(put_char) BEFORE(put_string) AROUND(put_items)                \
  AROUND(put_text) BEFORE(get) AROUND(get_line)                                                    \
  /* printf.c, scanf.c */                                                                          \
  AROUND(print) AFTER(printed_string) AROUND(scan)                                                 \
  /* transfers.c */                                                                                \
  AROUND(transfer) AROUND(transfer_vector) AROUND(message) AROUND(address) AROUND(poll)            \
  /* process.c */                                                                                  \
  BEFORE(error_number) BEFORE(program_name) BEFORE(environment) BEFORE(vector) BEFORE(list)        \
  BEFORE(options)                                                                                  \
  /* ordering.c */                                                                                 \
  BEFORE(release) AROUND(acquire) AROUND(atomic) AROUND(loader) BEFORE(tell) BEFORE(install)       \
  /* io.c */                                                                                       \
  AROUND(moves) BEFORE(io) AFTER(opens) AFTER(seeks) BEFORE(drains) AROUND(emits) AROUND(draws)    \
  /* pure.c */                                                                                     \
  BEFORE(pure) AFTER(finds) AROUND(sorts)                                                          \
  /* syscall.c */                                                                                  \
  AROUND(syscall)
// clang-format on

#define CTX_ENUMERATE(name) CTX_OP_##name,
enum ctx_operation { CTX_OP_END, CTX_OPERATIONS(CTX_ENUMERATE, CTX_ENUMERATE, CTX_ENUMERATE) };
#undef CTX_ENUMERATE

/* How many units of `size` bytes an effect covers. */
enum ctx_extent {
  CTX_EXTENT_ARRAY,      /* As many as `count` says, or one. */
  CTX_EXTENT_BITS,       /* Enough for `count` bits. */
  CTX_EXTENT_STRING,     /* Through the terminator, and at most `count`. */
  CTX_EXTENT_RESULT,     /* As many as the result says, and at most `count`. */
  CTX_EXTENT_TERMINATED, /* One more than the result says, and at most `count`. */
};

/* The results that mean that a store or an acquisition took place. */
enum ctx_condition {
  CTX_IF_ALWAYS,
  CTX_IF_NOT_NEGATIVE,
  CTX_IF_ZERO,
  CTX_IF_POSITIVE, /* So is a pointer that is not null. */
  CTX_IF_BELOW_COUNT,
};

enum ctx_effect_flags {
  CTX_STDIN = 1,
  CTX_STDOUT = 2,
  CTX_STDERR = 3,
  CTX_STANDARD_STREAM = 3, /* A mask. */
  CTX_OUTGOING = 1,
  CTX_AT_OFFSET = 2,
  CTX_APPENDING = 1,
  CTX_PADDING = 2,
  CTX_ANY_CASE = 1,
  CTX_GNU_ALLOCATION = 1,
  CTX_ONLY_FORMATS = 1,
  CTX_THEN_ENVIRONMENT = 1,
  CTX_ATOMIC_LOADS = 1,
  CTX_ATOMIC_STORES = 2,
  CTX_ATOMIC_COMPARES = 4,
};

/* It holds no address, so the table needs no relocation. An operand is an argument's index plus
 * one, or 0 if it is absent. */
struct ctx_effect {
  uint8_t operation;
  uint8_t at, with;     /* Operands that are pointers. */
  uint8_t count, extra; /* Operands of any type. */
  uint8_t extent, condition, flags;
  uint16_t size;
};

#define CTX_BEFORE(name) void ctx_libc_##name(const struct ctx_effect *, struct ctx_call *);
#define CTX_AFTER(name) void ctx_libc_##name##_after(const struct ctx_effect *, struct ctx_call *);
#define CTX_AROUND(name)                                                                           \
  bool ctx_libc_##name(const struct ctx_effect *, struct ctx_call *);                              \
  CTX_AFTER(name)
CTX_OPERATIONS(CTX_BEFORE, CTX_AROUND, CTX_AFTER)
#undef CTX_BEFORE
#undef CTX_AFTER
#undef CTX_AROUND

static inline uint64_t ctx_operand(const struct ctx_call *call, uint8_t operand, uint64_t absent) {
  return operand ? call->args[operand - 1] : absent;
}

static inline void *ctx_pointer(const struct ctx_call *call, uint8_t operand) {
  return (void *)ctx_operand(call, operand, 0);
}

static inline int64_t ctx_result(const struct ctx_call *call) { return (int64_t)call->result; }

/* Whether the result meets the effect's condition. */
bool ctx_libc_took_place(const struct ctx_effect *effect, const struct ctx_call *call);

/* Saturates, since a program may pass any count. */
static inline size_t ctx_product(size_t a, size_t b) {
  size_t product;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

#endif
