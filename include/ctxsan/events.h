/* events.h: what a client is told. <ctxsan/client.h> includes it.
 * An event, and all that it points to, lasts only as long as the callback. */
#ifndef CTXSAN_EVENTS_H
#define CTXSAN_EVENTS_H

#include "kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A site with the chain of calls above it. It is valid until the process ends; 0 is none. */
typedef uint32_t ctxsan_context;

/* The objects that share a row: a variable, or the blocks from one call path. 0 is none. */
typedef uint32_t ctxsan_object;

/* ---- Loads and stores ---------------------------------------------------------------------- */

enum ctxsan_access_flags {
  CTXSAN_ACCESS_ATOMIC = 1,
  CTXSAN_ACCESS_FILL = 2,    /* `value` is one byte, which is repeated. */
  CTXSAN_ACCESS_LIBRARY = 4, /* libc or libstdc++ made it, in the call that is its context. */
};

/* A masked vector comes as its runs of lanes that are on. */
struct ctxsan_access {
  uintptr_t address;
  uint64_t size;
  ctxsan_context context;
  uint8_t lane; /* enum ctxsan_lane. A pointer counts as an integer. */
  uint8_t flags;
  const void *value; /* What is loaded or stored. */
  const void *old;   /* What a store replaces, or null if that is not known. */
};

/* ---- Objects ------------------------------------------------------------------------------- */

/* Memory that begins or ends. A stack variable only begins, and so does a thread's whole stack,
 * which has no context. */
struct ctxsan_allocation {
  uintptr_t address;
  uint64_t size;
  ctxsan_context context;
  enum ctxsan_object_kind kind;
};

enum ctxsan_block_step {
  CTXSAN_BLOCK_ALLOCATED,
  CTXSAN_BLOCK_FILLED, /* A bulk copy goes to the start of the block that the thread just got. */
  CTXSAN_BLOCK_FREED,
  CTXSAN_BLOCK_RESIZED, /* realloc ends it. Its successor comes next, unless that is empty. */
};

/* A step in a heap block's life. One that ends can still be read, and has its history. */
struct ctxsan_block {
  uintptr_t address;
  uint64_t size; /* Of the block, or of the copy that fills it. */
  ctxsan_context context;
  enum ctxsan_block_step step;
  uint64_t old_size; /* Of the block that realloc made it from, or 0. */
  uintptr_t source;  /* Of the copy that fills it. */
};

/* An array that the program shows with ctxsan_check_values. */
struct ctxsan_array {
  uintptr_t address;
  uint64_t count, stride; /* The stride is in bytes. */
  ctxsan_context context;
  uint8_t lane, size; /* Of an element. */
  bool is_signed;
  double tolerance;
};

/* ---- Synchronisation ----------------------------------------------------------------------- */

/* What a thread did before a release happens before what another does after a later acquire of the
 * same object. A release is told before it takes effect, and an acquire only once it has succeeded.
 */
enum ctxsan_sync_operation {
  CTXSAN_SYNC_ACQUIRE,
  CTXSAN_SYNC_RELEASE,
  CTXSAN_SYNC_ARRIVE, /* At a barrier, */
  CTXSAN_SYNC_LEAVE,  /* and from it. The barrier that ends an OpenMP region is never left. */
  CTXSAN_SYNC_JOIN,   /* A thread has ended, and the object is its pthread_t. */
  CTXSAN_SYNC_RESET,  /* The object is new. */
  CTXSAN_SYNC_UNSEEN, /* I/O, or a call of code with no hooks: it may communicate unobserved. */
  CTXSAN_SYNC_USE,    /* The program is about to use a lock, a condition variable or the like, */
  CTXSAN_SYNC_CHANGE, /* or to initialise or destroy one. The kind is not told. */
  /* An OpenMP task that another thread could have run begins here, after the object's releases, */
  CTXSAN_SYNC_BEGIN_TASK,
  CTXSAN_SYNC_END_TASK, /* and ends. A thread's tasks nest. */
  CTXSAN_SYNC_IDENTIFY, /* The program asks which thread runs it, or for that thread's own data. */
};

enum ctxsan_sync_kind {
  CTXSAN_SYNC_MUTEX, /* Also a spin lock, and OpenMP's locks and critical. */
  CTXSAN_SYNC_RWLOCK,
  CTXSAN_SYNC_SEMAPHORE, /* Also flockfile. */
  CTXSAN_SYNC_BARRIER,
  CTXSAN_SYNC_ONCE, /* Also the guard of a C++ static variable. */
  CTXSAN_SYNC_ATOMIC,
  CTXSAN_SYNC_FENCE,  /* It has no object. */
  CTXSAN_SYNC_THREAD, /* The creator releases, and the new thread acquires. */
  CTXSAN_SYNC_TEAM,   /* The beginning or the end of an OpenMP region. */
  CTXSAN_SYNC_TASK,   /* Any other order that OpenMP keeps. */
  /* The objects of these are names, which no allocation makes new. */
  CTXSAN_SYNC_DEPENDENCE, /* Of OpenMP tasks; `in` is shared. */
  CTXSAN_SYNC_CHANNEL,    /* A pipe, a file or the like. All sockets are one. */
  CTXSAN_SYNC_HANDLER,    /* Of a signal or of exit: it runs after it was installed. */
};

enum ctxsan_sync_flags {
  CTXSAN_SYNC_SHARED = 1,     /* As a reader: two of these order nothing between them. */
  CTXSAN_SYNC_RELAXED = 2,    /* An atomic load or store that orders only with a fence. */
  CTXSAN_SYNC_SEQUENTIAL = 4, /* memory_order_seq_cst */
  CTXSAN_SYNC_REPLACES = 8,   /* An atomic store, which unlike an update ends a release sequence. */
  CTXSAN_SYNC_WAITS = 16,     /* A condition variable lets its mutex go, or takes it again. */
  CTXSAN_SYNC_ABANDONED = 32, /* A release may be untold, as if a robust mutex's holder died. */
  CTXSAN_SYNC_LIBRARY = 64,   /* A lock or barrier that uninstrumented code uses for itself. */
  /* A library is to make this release untold, before the thread ends or releases it again. */
  CTXSAN_SYNC_LATE = 128,
};

/* An atomic operation's acquire comes before its load and store, and its release after them. */
struct ctxsan_sync {
  uintptr_t object;
  ctxsan_context context;
  /* An atomic's size, the thread that is joined, or the threads that open a barrier (0 if all that
   * use it). A dependence is new when its number changes. */
  uint32_t number;
  uint8_t operation, kind, flags;
};

/* ---- What ran ------------------------------------------------------------------------------ */

/* Part of what one thread ran at one context, from the counters that every build has. */
struct ctxsan_counts {
  uint64_t calls;        /* Entries, at a function's first line. */
  uint64_t instructions; /* Of LLVM's IR. */
  uint64_t loads, stores;

  uint64_t fetches; /* Machine instructions of the plain build, in a build for icache. */
  /* In a build for spills. The row's earlier context is the call that forces them, if one does. */
  uint64_t spills, reloads, pushes;
  uint32_t slots; /* For their kind of register, in their loop or function. */
  bool is_float;  /* That kind holds floating-point values and vectors. */
};

/* The runtime lays the plain build's code out below CTXSAN_CODE_SPACE, and none in the first line.
 */
enum { CTXSAN_CODE_CHUNK = 16, CTXSAN_CODE_LINE = 64, CTXSAN_CODE_SPACE = 1 << 28 };

/* Consecutive instructions of the plain build; or a whole line that a call to uninstrumented code
 * is taken to run, and the context is then that call's. */
struct ctxsan_fetch {
  uint64_t address, size;
  uint64_t time; /* Above 1, and above that of the thread's earlier fetches. */
  ctxsan_context context;
};

/* ---- Loops --------------------------------------------------------------------------------- */

enum ctxsan_loop_step { CTXSAN_LOOP_ENTERED, CTXSAN_LOOP_ITERATED, CTXSAN_LOOP_LEFT };

/* Each iteration is told as it begins, the first too. One of a vectorised loop stands for several
 * of the source. A loop that a jump or an exception ends is left where that lands. */
struct ctxsan_loop_event {
  ctxsan_context context; /* The loop's first line. */
  uint32_t depth;         /* 1 for the outermost loop of a thread or fiber, callers' included. */
  enum ctxsan_loop_step step;
};

/* ---- Branches and prefetches --------------------------------------------------------------- */

enum ctxsan_branch_kind {
  CTXSAN_BRANCH_CONDITIONAL,
  CTXSAN_BRANCH_JUMP,     /* A switch or a computed goto. */
  CTXSAN_BRANCH_CALL,     /* Through a pointer, to the function that on_call will next be given. */
  CTXSAN_BRANCH_CALL_OUT, /* Through a pointer, to uninstrumented code. */
};

struct ctxsan_branch {
  ctxsan_context context;
  ctxsan_context destination; /* Of a jump. */
  enum ctxsan_branch_kind kind;
  uint32_t id; /* Stands for its address: equal from any caller, and in every run of one build. */
  /* 1 if the condition holds and 0 if not; or a number that tells the destinations apart. */
  uint32_t outcome;
};

/* A software prefetch is a struct ctxsan_access of one byte, with no value. Its address is any. */

/* ---- Operations ---------------------------------------------------------------------------- */

/* The lane says whether the arithmetic is of integers or of floating point. */
enum ctxsan_opcode {
  CTXSAN_OP_ARGUMENT, /* Not arithmetic: the result is an argument of a call. */
  CTXSAN_OP_ADD,
  CTXSAN_OP_SUBTRACT,
  CTXSAN_OP_MULTIPLY,
  CTXSAN_OP_DIVIDE,
  CTXSAN_OP_REMAINDER,
  CTXSAN_OP_SHIFT_LEFT,
  CTXSAN_OP_SHIFT_RIGHT,
  CTXSAN_OP_AND,
  CTXSAN_OP_OR,
  CTXSAN_OP_XOR,
  CTXSAN_OP_CONVERT, /* To, from or between floating-point types. */
  CTXSAN_OP_MULTIPLY_ADD,
  CTXSAN_OP_FUNCTION = 0x8000, /* Plus a hash of its name: abs, min, sqrt, pow and so on. */
};

enum ctxsan_operator_flags {
  CTXSAN_OPERATOR_COMMUTES = 1,  /* Its first two operands may change places. */
  CTXSAN_OPERATOR_STEP = 2,      /* It moves a counter on, or adds a constant to a loop's. */
  CTXSAN_OPERATOR_SLOW = 4,      /* A division, a square root, or one of the next kind. */
  CTXSAN_OPERATOR_MATH = 8,      /* A long function of libm, such as pow, exp or sin. */
  CTXSAN_OPERATOR_CONSTANT = 16, /* Shifted left by the index of an operand that is a constant. */
};

enum { CTXSAN_MOST_OPERANDS = 3 };

struct ctxsan_operator {
  uint16_t code; /* enum ctxsan_opcode */
  uint8_t flags;
  uint8_t count;      /* Of operands. An argument has none. */
  uint8_t lane, size; /* Of the result. */
  union {
    uint8_t operand_lane; /* CTXSAN_LANE_BYTES if the operands' types differ. */
    uint8_t position;     /* Of an argument, from 1. */
  };
  uint8_t operand_size;
};

static inline bool ctxsan_is_constant(struct ctxsan_operator op, unsigned operand) {
  return op.flags & CTXSAN_OPERATOR_CONSTANT << operand;
}

/* A value keeps its number as it is copied, resized, negated, passed, returned, and with
 * CTXSAN_NEEDS_NUMBERS stored and loaded. One operator gives one number for operands with the same
 * numbers and bits; for a long function of libm, the same bits are enough. A value from anywhere
 * else has a new number, whatever its bits. */
struct ctxsan_operand {
  uint64_t bits; /* Zero-extended; or a digest, for a value wider than 8 bytes. */
  uint64_t number;
};

/* Each lane of a vector is an operation. It has a context of its own, unless the lanes stand for a
 * loop's iterations. Constants are not reported, nor are comparisons or the arithmetic of
 * addresses. */
struct ctxsan_operation {
  ctxsan_context context;
  struct ctxsan_operator op;
  struct ctxsan_operand result, operands[CTXSAN_MOST_OPERANDS];
};

#endif
