/* kinds.h: the words that the pass, clients and profiles have in common. Profiles store their
 * values, so new ones go last. */
#ifndef CTXSAN_KINDS_H
#define CTXSAN_KINDS_H

/* What a value holds, or each lane of a vector. */
enum ctxsan_lane {
  CTXSAN_LANE_BYTES,
  CTXSAN_LANE_INTEGER,
  CTXSAN_LANE_POINTER,
  CTXSAN_LANE_HALF,
  CTXSAN_LANE_FLOAT,
  CTXSAN_LANE_DOUBLE,
  CTXSAN_LANE_EXTENDED, /* x87 */
  CTXSAN_LANE_QUAD,
  CTXSAN_LANE_BFLOAT,
};

enum ctxsan_object_kind {
  CTXSAN_OBJECT_NONE,
  CTXSAN_OBJECT_STATIC,
  CTXSAN_OBJECT_HEAP,
  CTXSAN_OBJECT_STACK,
  CTXSAN_OBJECT_MAPPING,
  CTXSAN_OBJECT_CUSTOM,
};

/* What a profile knows of the code at a context. */
enum ctxsan_context_flags {
  CTXSAN_CONTEXT_INLINED = 1 << 0,    /* Its function was inlined into its parent's. */
  CTXSAN_CONTEXT_LOOP = 1 << 1,       /* Not a site, but the first line of a loop. */
  CTXSAN_CONTEXT_VECTORIZED = 1 << 2, /* Of a loop. */
  CTXSAN_CONTEXT_FLOAT = 1 << 3,
  CTXSAN_CONTEXT_VECTOR = 1 << 4,
  CTXSAN_CONTEXT_VOLATILE = 1 << 5,
  CTXSAN_CONTEXT_ATOMIC = 1 << 6,
  CTXSAN_CONTEXT_INVARIANT = 1 << 7, /* It loads from an address that its loop does not change. */
  CTXSAN_CONTEXT_READ_ONLY = 1 << 8, /* It loads from a constant. */
  CTXSAN_CONTEXT_CONSTANT = 1 << 9,  /* It stores a constant. */
  CTXSAN_CONTEXT_ZERO = 1 << 10,     /* It stores zero. */
  CTXSAN_CONTEXT_SEARCH = 1 << 11,   /* Of a loop: a linear search. */
  CTXSAN_CONTEXT_SWEEP = 1 << 12,    /* Of a loop: it runs to a fixed bound, whatever it finds. */
  CTXSAN_CONTEXT_SLOW = 1 << 13,     /* A division, a square root or a long function of libm. */
  CTXSAN_CONTEXT_ARGUMENT = 1 << 14, /* A call whose arguments are watched. */
  CTXSAN_CONTEXT_VARIABLE = 1 << 15, /* It stores something that is no constant. */
  CTXSAN_CONTEXT_NONZERO = 1 << 16,  /* It stores a constant that is not zero. */
  CTXSAN_CONTEXT_COMPUTED =
      1 << 17, /* It stores a result, or loads an operand: it is no mere copy. */
  CTXSAN_CONTEXT_UPDATE = 1 << 18, /* It is part of a change to the old value, such as `x += y`. */
  CTXSAN_CONTEXT_BY_VALUE = 1 << 19, /* It copies a struct that a call passes. */
};

/* How two rows' values make one, when a view groups them or profiles are merged. */
enum ctxsan_combine {
  CTXSAN_SUM,
  CTXSAN_MAXIMUM,
  CTXSAN_RATIO, /* Of two other metrics, and never set. */
  CTXSAN_UNION, /* A set of bytes, filled by ctxsan_include. */
};

/* An access that its loop repeats for fear of aliasing has this in place of a callee, followed by
 * the name, if it is known, of the parameter to mark restrict. */
#define CTXSAN_RESTRICT_MARK '*'

#endif
