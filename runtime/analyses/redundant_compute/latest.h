/* latest.h: a thread's latest operations, linked so that each can be traced back to its inputs. */
#ifndef CTX_ANALYSES_COMPUTED_LATEST_H
#define CTX_ANALYSES_COMPUTED_LATEST_H

#include "ctxsan/client.h"

enum {
  CTX_LATEST = 64,     /* The operations that can be traced back. */
  CTX_HEADS = 1 << 10, /* Of the hash chains through those. */
  CTX_EXPRESSION = 12, /* An operand made more operations ago than this is an input. */
  CTX_DEEPEST = 6,     /* So is one that took this many steps. */
};

struct ctx_made {
  uint64_t number, bits;
  uint64_t operands[CTXSAN_MOST_OPERANDS]; /* Their numbers; 0 for a constant. */
  ctxsan_moment when;
  uint64_t inputs;                 /* Each sets a few bits. */
  uint32_t same_number, same_bits; /* The turns before it on its two chains. */
  uint8_t depth, type;
  bool multiplies;
};

/* It starts zeroed. */
struct ctx_latest {
  uint32_t turn;
  uint32_t by_number[CTX_HEADS], by_bits[CTX_HEADS];
  struct ctx_made made[CTX_LATEST];
};

static inline void ctx_latest_forget(struct ctx_latest *latest) { latest->turn += CTX_LATEST; }

/* When an earlier operation gave the newest one's result from the same inputs; or 0. */
ctxsan_moment ctx_latest_equal(const struct ctx_latest *latest, const struct ctx_made *later);

static inline uint64_t ctx_mix(uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15u; }

static inline const struct ctx_made *ctx_made_within(const struct ctx_latest *latest, uint32_t turn,
                                                     uint32_t reach) {
  return turn && latest->turn - turn < reach ? &latest->made[turn % CTX_LATEST] : NULL;
}

static inline const struct ctx_made *ctx_maker_of(const struct ctx_latest *latest,
                                                  uint64_t number) {
  const struct ctx_made *made =
      ctx_made_within(latest, latest->by_number[number % CTX_HEADS], CTX_EXPRESSION);
  while (made && made->number != number)
    made = ctx_made_within(latest, made->same_number, CTX_EXPRESSION);
  return made;
}

static inline struct ctx_made *ctx_latest_add(struct ctx_latest *latest,
                                              const struct ctxsan_operation *operation,
                                              ctxsan_moment now) {
  struct ctxsan_operator op = operation->op;
  struct ctx_made *made = &latest->made[++latest->turn % CTX_LATEST];
  uint64_t inputs = 0;
  unsigned depth = 0;
  bool multiplies = op.code == CTXSAN_OP_MULTIPLY || op.code == CTXSAN_OP_MULTIPLY_ADD ||
                    op.code == CTXSAN_OP_DIVIDE;
  for (unsigned i = 0; i < CTXSAN_MOST_OPERANDS; i++) {
    uint64_t number =
        i < op.count && !ctxsan_is_constant(op, i) ? operation->operands[i].number : 0;
    made->operands[i] = number;
    const struct ctx_made *maker = number ? ctx_maker_of(latest, number) : NULL;
    if (maker && maker->depth < CTX_DEEPEST) {
      inputs |= maker->inputs;
      multiplies |= maker->multiplies;
      depth = maker->depth > depth ? maker->depth : depth;
    } else {
      inputs |= number & __builtin_rotateleft64(number, 21) & __builtin_rotateleft64(number, 47);
    }
  }
  made->number = operation->result.number;
  made->bits = operation->result.bits;
  made->when = now;
  made->inputs = inputs;
  made->depth = op.flags & CTXSAN_OPERATOR_STEP ? CTX_DEEPEST : depth + 1;
  made->type = op.lane | op.size << 4;
  made->multiplies = multiplies;
  uint32_t *by_number = &latest->by_number[made->number % CTX_HEADS];
  uint32_t *by_bits = &latest->by_bits[(ctx_mix(made->bits) >> 40) % CTX_HEADS];
  made->same_number = *by_number;
  made->same_bits = *by_bits;
  *by_number = *by_bits = latest->turn;
  return made;
}

#endif
