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
