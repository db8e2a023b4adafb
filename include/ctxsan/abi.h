/* abi.h: all that instrumented code and the runtime agree on. It is not for programs to use.
 *
 * A context is a frame of the calling-context tree plus a site of that frame's function. Its
 * handle is the frame's base plus the site's index. Instrumented code does this:
 *
 *   entry       saved = tls.call; frame = the child in saved's slot, if its key is this function,
 *               else __ctxsan_enter(); tls.call = the frame's entry site
 *   call        tls.call = this site. Nothing is pushed, so longjmp has nothing to repair
 *   exit        tls.call = saved, or __ctxsan_leave() if saved has CTXSAN_CALL_NOTIFY
 *   tail call   a jump if saved's only flag is CTXSAN_CALL_TAIL, else an ordinary call. A chain of
 *               tail calls thus holds one stack frame, and that frame restores tls.call
 *   access      if module.watching: count the segment and call the access's hook
 *   loop, entry tls.budget -= work; when it runs out, __ctxsan_tick() runs the sampling clock
 *
 * Any change to this file, or to runtime/analyses/waste/fast.h, needs a new ABI version. */
#ifndef CTXSAN_ABI_H
#define CTXSAN_ABI_H

#include "kinds.h"

#include <stdint.h>

#define CTXSAN_ABI_VERSION 6

#ifdef __x86_64__
#define CTXSAN_ADDRESS_BITS 47
#else
#define CTXSAN_ADDRESS_BITS 48
#endif

/* The hooks in a build. Each set includes those that it cannot do without. */
enum ctxsan_hooks {
  CTXSAN_HOOKS_TREE = 1,
  /* Around calls that may leave instrumented code; and the lengths of copies are added up. */
  CTXSAN_HOOKS_CALLEES = 512 | CTXSAN_HOOKS_TREE,
  CTXSAN_HOOKS_ACCESSES = 2 | CTXSAN_HOOKS_CALLEES,
  CTXSAN_HOOKS_VALUES = 4 | CTXSAN_HOOKS_ACCESSES,
  CTXSAN_HOOKS_CALLS = 8 | CTXSAN_HOOKS_TREE,
  CTXSAN_HOOKS_LOOPS = 16 | CTXSAN_HOOKS_TREE,
  CTXSAN_HOOKS_BRANCHES = 32 | CTXSAN_HOOKS_CALLEES,
  CTXSAN_HOOKS_OPERATIONS = 64 | CTXSAN_HOOKS_VALUES,
  /* No more events. A build for clients or for add-ons has no use for the inlined fast paths. */
  CTXSAN_HOOKS_ROUTED = 128 | CTXSAN_HOOKS_VALUES,
  CTXSAN_HOOKS_TAGGED = 256 | CTXSAN_HOOKS_TREE,
  /* These two describe the machine code of the plain build. */
  CTXSAN_HOOKS_FETCHES = 1024 | CTXSAN_HOOKS_CALLEES,
  CTXSAN_HOOKS_STACK = 2048 | CTXSAN_HOOKS_CALLEES,
  CTXSAN_HOOKS_ROUTED_BRANCHES = CTXSAN_HOOKS_ROUTED | CTXSAN_HOOKS_BRANCHES,
};

/* The sets that -fsanitize-ctx-events names: X(name, set). */
#define CTXSAN_EACH_EVENT_SET(X)                                                                   \
  X("accesses", CTXSAN_HOOKS_VALUES)                                                               \
  X("calls", CTXSAN_HOOKS_CALLS)                                                                   \
  X("loops", CTXSAN_HOOKS_LOOPS)                                                                   \
  X("branches", CTXSAN_HOOKS_BRANCHES)                                                             \
  X("fetches", CTXSAN_HOOKS_FETCHES)                                                               \
  X("operations", CTXSAN_HOOKS_OPERATIONS)

/* The pass's options, one to a line, when it runs in the linker. */
#define CTXSAN_PASS_OPTIONS_VARIABLE "CTXSAN_PASS_OPTIONS"

/* The kinds of row in analyses.def. A list of add-ons alone means the defaults too. */
enum ctxsan_analysis_kind {
  CTXSAN_KIND_DEFAULT = 1,
  CTXSAN_KIND_COUNTED = 2,
  CTXSAN_KIND_CLIENT = 4,
  CTXSAN_KIND_ADD_ON = 8,
  /* A client that runs by default, and is shown once it finds something. */
  CTXSAN_KIND_CAUSE = CTXSAN_KIND_DEFAULT | CTXSAN_KIND_CLIENT,
};

/* ---- Descriptions ----------------------------------------------------------------------------
 * A translation unit has one read-only block with no pointers in it, so it costs nothing at
 * start-up and is copied with memcpy before dlclose. Strings are offsets from `strings`, and the
 * other references are indices. Index 0 of places, routines and loops means none. */

enum ctxsan_unit_flags { CTXSAN_UNIT_UNOPTIMIZED = 1, CTXSAN_UNIT_LTO = 2 };

struct ctxsan_unit {
  uint64_t hash; /* Of the contents: a library loaded twice has the same units. */
  uint32_t size;
  uint32_t flags;
  uint32_t sites, work, places, routines, loops, strings; /* Offsets from this header. */
};

/* An instrumented function. These follow the unit's header. */
struct ctxsan_function {
  uint64_t id;
  uint32_t unit_offset; /* Back to the header. */
  uint32_t symbol_hash;
  uint32_t first_site, site_count;
  uint32_t slot_count; /* The first sites: the entry, then the calls. */
  uint32_t first_work, work_count;
  uint32_t counter_count;
};

enum ctxsan_site_kind {
  CTXSAN_SITE_ENTRY,
  CTXSAN_SITE_CALL,
  CTXSAN_SITE_LOAD,
  CTXSAN_SITE_STORE,
  CTXSAN_SITE_UPDATE, /* Loads and then stores: a copy, or an atomic read-modify-write. */
  CTXSAN_SITE_VARIABLE,
  CTXSAN_SITE_PREFETCH,
  CTXSAN_SITE_BRANCH, /* Or the destination of one. */
  CTXSAN_SITE_LOOP,
  CTXSAN_SITE_OPERATION,
  CTXSAN_SITE_ARGUMENT,
  /* Machine code of the plain build. The counter of the first adds up instructions. */
  CTXSAN_SITE_CODE,
  CTXSAN_SITE_SPILL,
  CTXSAN_SITE_RELOAD,
  CTXSAN_SITE_PUSH,
};

enum ctxsan_site_flags {
  CTXSAN_SITE_SPECULATIVE = 1, /* The source may not make this load, or all of it. */
  CTXSAN_SITE_VECTOR = 2,
  CTXSAN_SITE_VOLATILE = 4,
  CTXSAN_SITE_ATOMIC = 8,
  CTXSAN_SITE_INVARIANT = 16, /* Its address does not change in its innermost loop. */
  CTXSAN_SITE_READ_ONLY = 32, /* It loads from a constant, or is a call that stores nothing. */
  CTXSAN_SITE_CONSTANT = 64,  /* It stores a constant. */
  CTXSAN_SITE_ZERO = 128,     /* It stores zero. */
  CTXSAN_SITE_INDIRECT = 256,
  CTXSAN_SITE_TAIL = 512,
  CTXSAN_SITE_SLOW = 1024, /* An operation with CTXSAN_OPERATOR_SLOW. */
  /* A walk is a loop or a recursion that only looks through one array, list or tree. */
  CTXSAN_SITE_BEGINS_WALK = 1 << 11, /* A loop or an entry, whose counter counts the walks. */
  CTXSAN_SITE_STEP = 1 << 12,        /* A load of an element, or a call that compares one. */
  CTXSAN_SITE_BY_VALUE = 1 << 13,    /* It copies a struct that a call passes. */
  CTXSAN_SITE_COMPUTED = 1 << 14, /* It stores a result, or loads an operand: it is no mere copy. */
  CTXSAN_SITE_UPDATES = 1 << 15,  /* It is part of a change to the old value, such as `x += y`. */
};

struct ctxsan_site {
  uint32_t place, loop;
  uint32_t counter; /* The frame's counter that says how often it ran. */
  uint32_t callee;  /* The symbol called, or the name of a bulk operation or a variable. */
  /* Of an access that has a hook of its own; the other hooks add up their bytes as they run.
   * For a call, the bytes of the variadic arguments on the stack. */
  union {
    uint32_t bytes;
    uint32_t
        slots; /* Of a spill or a reload: those of its kind that its loop, or function, uses. */
  };
  /* With -g: "STRUCT FIELD" or "FIELD" of an access, or the layout of a variable or of what a call
   * allocates. A layout is "STRIDE " and then, for each field, "OFFSET SIZE NAME\n". */
  union {
    uint32_t fields;
    uint32_t cause; /* Of a spill or a reload: the site of the call that forces it, or 0. */
  };
  uint32_t picoseconds; /* Of an access: its own time, and that of what feeds nothing else. */
  uint16_t flags;
  uint8_t kind;
  uint8_t lane : 4, lane_shift : 4; /* A lane is 1 << lane_shift bytes. */
};

#define CTXSAN_MOST_FIELDS 255

/* What one counter stands for on one source line. Times are those of the plain build. */
struct ctxsan_work {
  uint32_t place, loop, counter, instructions;
  uint32_t picoseconds;
  uint32_t callee; /* The library function that takes this time, in a call with no hook. */
  /* If not 0, the counter of one arm of a branch: the time is for each outcome of the rarer kind.
   */
  uint32_t arm;
};

struct ctxsan_place {
  uint32_t routine, file, line, column;
  uint32_t inlined_at;
  uint32_t line_fingerprint, file_fingerprint; /* See fingerprints.h. */
};

/* A function of the source, inlined or not. */
struct ctxsan_routine {
  uint32_t name, file, line;
};

enum ctxsan_loop_flags {
  CTXSAN_LOOP_VECTORIZED = 1,
  CTXSAN_LOOP_SEARCHES = 2,
  CTXSAN_LOOP_SWEEPS = 4
};

struct ctxsan_loop {
  uint32_t place, parent, flags;
  uint32_t remark; /* Why it was not vectorised, if the optimiser said. */
};

/* Two copies stand before the first instruction of each instrumented function. The one that is
 * CTXSAN_MARK_OFFSET bytes before it is there with or without UBSan's own 8-byte prefix. A
 * function with other padding before it has its mark in a ctxsan_global too. */
struct ctxsan_mark {
  uint32_t magic, symbol_hash;
};
#define CTXSAN_MARK_MAGIC 0xC7C5A17Eu
#define CTXSAN_MARK_OFFSET 16

static inline uint32_t ctxsan_symbol_hash(const char *symbol) {
  uint32_t hash = 2166136261u; /* FNV-1a */
  for (; *symbol; symbol++)
    hash = (hash ^ (unsigned char)*symbol) * 16777619u;
  return hash;
}

enum ctxsan_global_flags {
  CTXSAN_GLOBAL_EXTERNAL = 1, /* Another object file can name it. */
  CTXSAN_GLOBAL_NAMED = 2,    /* Code with no hooks in its own unit does. */
  CTXSAN_GLOBAL_POINTS = 4,   /* Its first value holds an address. */
  CTXSAN_GLOBAL_CONFINED = 8, /* An excluded function that names only its own unit's variables. */
  CTXSAN_GLOBAL_LENT = 128,   /* The runtime's. */
};
#define CTXSAN_GLOBAL_SIZE_BITS 56

/* A global variable. With size 0 it is a function of another unit whose address is taken; or, if it
 * has a layout, a thread-local variable, whose `address` is a function that locates it; or, if its
 * mark has a hash, an instrumented function; or a confined one.
 *
 * A module's records lie side by side, and its first and last are found by their magic. To name the
 * section's bounds would make GNU ld keep every record, and all that those refer to. */
struct ctxsan_global {
  struct ctxsan_mark mark;
  const void *address;
  uint64_t size : CTXSAN_GLOBAL_SIZE_BITS, flags : 8;
  const char *name, *layout;
};
#define CTXSAN_GLOBALS_SECTION "ctxsan_globals"

/* In the order in which a linker gathers sections. */
enum ctxsan_code_group {
  CTXSAN_CODE_UNLIKELY,
  CTXSAN_CODE_EXIT,
  CTXSAN_CODE_STARTUP,
  CTXSAN_CODE_HOT,
  CTXSAN_CODE_ORDINARY,
  CTXSAN_CODE_OTHER, /* Outside .text */
};

/* A section of a unit's plain code. The runtime gives it an address, as a linker would. */
struct ctxsan_code_section {
  uint64_t chunk;  /* Its address, in units of CTXSAN_CODE_CHUNK. */
  uint64_t shared; /* If a module keeps only its first copy, a hash of its name; or else 0. */
  uint64_t size;
  uint32_t alignment, group;
};

/* A symbol's key is a hash of its name, with all these bits set. No address has the highest. */
#define CTXSAN_SYMBOL_DEFINED 1u
#define CTXSAN_SYMBOL_CALLED 2u
#define CTXSAN_SYMBOL_ADDRESSED 4u
#define CTXSAN_SYMBOL_USES UINT64_C(7)
#define CTXSAN_SYMBOL_KEY (UINT64_C(1) << 63)

struct ctxsan_plain_unit {
  struct ctxsan_plain_unit *next; /* The runtime's. */
  struct ctxsan_code_section *sections;
  const uint64_t *symbols; /* Keys, each with only the uses that the unit makes of it. */
  uint32_t section_count, symbol_count;
};

/* A call in the plain code that may reach uninstrumented code. The runtime fills it in. */
struct ctxsan_library_call {
  uint64_t instrumented; /* A callee that needs no hook. */
  uint64_t calls, last_sampled;
  void *samples;
};

#define CTXSAN_FETCH_TICK 2

/* ---- The tree ------------------------------------------------------------------------------ */

/* Followed by slot_count pointers to child frames, and then by counter_count 64-bit counters. */
struct ctxsan_frame {
  const struct ctxsan_function *key;
  uint32_t base;
  uint32_t parent_site; /* The runtime's. */
};

/* A call word names a call in progress: the slot's address, the site's index and two flags. */
#define CTXSAN_CALL_TAIL 1u
#define CTXSAN_CALL_NOTIFY 2u
#define CTXSAN_CALL_SLOT 0x0000FFFFFFFFFFF8u
#define CTXSAN_CALL_INDEX_SHIFT 48
#define CTXSAN_MAX_SLOTS 65536u

/* One execution of a loop. With CTXSAN_HOOKS_LOOPS, instrumented code does this:
 *
 *   entry       outer = tls.loop
 *   loop        run = __ctxsan_loop(the run of the loop around it, or outer), which sets tls.loop
 *   iteration   if module.watching: run.iteration = ++tls.clock
 *   loop's exit, and after each call: tls.loop = the run of the loop that it is in, or outer
 *
 * Nothing is popped, so a jump, an exception or a fiber switch has nothing to repair. */
struct ctxsan_run {
  uint64_t start, iteration; /* When it began, and when its latest iteration did. */
};

struct ctxsan_tls {
  uint64_t call;      /* 0 until the thread first enters instrumented code. */
  int64_t budget;     /* Work left until the next tick. */
  const void *target; /* Of the last indirect call. */
  void *pairs;        /* The thread's table of counts, and its mask. */
  uint64_t pair_mask;
  uint32_t *credits; /* The cache in front of that table. */
  struct ctxsan_run *loop;
  uint64_t clock;
  uintptr_t next_step, steps_end; /* The queue of client.h, which has room while next < end. */
  uint64_t *stamps, fetch_time;   /* See ctxsan_stamp_fetches. */
};

/* ---- Hooks --------------------------------------------------------------------------------- */

/* The accesses that have hooks of their own: X(kind, size of a value or of a vector's lane, lane).
 * A scalar's hook takes its bits zero-extended. */
#define CTXSAN_EACH_SCALAR(X)                                                                      \
  X(i8, 1, CTXSAN_LANE_INTEGER)                                                                    \
  X(i16, 2, CTXSAN_LANE_INTEGER)                                                                   \
  X(i32, 4, CTXSAN_LANE_INTEGER)                                                                   \
  X(i64, 8, CTXSAN_LANE_INTEGER)                                                                   \
  X(f32, 4, CTXSAN_LANE_FLOAT)                                                                     \
  X(f64, 8, CTXSAN_LANE_DOUBLE)                                                                    \
  X(f32x2, 8, CTXSAN_LANE_FLOAT)
#define CTXSAN_EACH_VECTOR(X)                                                                      \
  X(i32x4, 4, CTXSAN_LANE_INTEGER)                                                                 \
  X(i64x2, 8, CTXSAN_LANE_INTEGER)                                                                 \
  X(f32x4, 4, CTXSAN_LANE_FLOAT)                                                                   \
  X(f64x2, 8, CTXSAN_LANE_DOUBLE)
typedef uint64_t ctxsan_bits128 __attribute__((vector_size(16)));

/* The runtime chooses these for the analyses that run, and code calls them through its module.
 * A load's hook runs after it and a store's before it, so memory holds the old value. A build with
 * no CTXSAN_HOOKS_VALUES leaves `bits`, and a load's handle, undefined. */
#define CTXSAN_HOOK_FIELDS(kind, type)                                                             \
  void (*load_##kind)(uintptr_t address, type bits, uint32_t handle);                              \
  void (*store_##kind)(uintptr_t address, type bits, uint32_t handle);
#define CTXSAN_SCALAR_FIELDS(kind, ...) CTXSAN_HOOK_FIELDS(kind, uint64_t)
#define CTXSAN_VECTOR_FIELDS(kind, ...) CTXSAN_HOOK_FIELDS(kind, ctxsan_bits128)
struct ctxsan_access_hooks {
  CTXSAN_EACH_SCALAR(CTXSAN_SCALAR_FIELDS)
  CTXSAN_EACH_VECTOR(CTXSAN_VECTOR_FIELDS)
};

/* A direct callee that the unit cannot prove to be instrumented. */
struct ctxsan_callee {
  const void *address;
  const char *symbol;
  const void *model; /* The runtime's. */
  uint32_t mask;     /* before_call runs if this shares a bit with the module's `mode`. */
  int32_t stub;      /* With no address: from this record to the callee's PLT entry, or to it. */
};
#define CTXSAN_MODE_WATCHING 1u
#define CTXSAN_MODE_ALWAYS 2u
#define CTXSAN_MODE_LOOPS 4u /* A client wants loop events. */
#define CTXSAN_MODE_TIMING 8u
#define CTXSAN_MODE_TIMING_GAPS 16u /* The same, between the bursts of a sampled run too. */
#define CTXSAN_MODE_BURST 32u       /* A sampled run is watching. */

#define CTXSAN_LONG_COPY 4096u

/* A call that may leave instrumented code. It lives in the caller's stack frame. */
struct ctxsan_call {
  uint64_t state[2]; /* The runtime's, from before_call to after_call. */
  uint64_t args[];   /* Integers sign-extended, pointers as they are, all else 0. */
};

/* How `shape` describes a call: its argument count, and above it a bit for each pointer. */
#define CTXSAN_SHAPE_COUNT_BITS 8
#define CTXSAN_MAX_ARGS 56u

/* What an atomic operation did, and in what memory order. */
enum ctxsan_atomic {
  CTXSAN_ATOMIC_LOADED = 1,
  CTXSAN_ATOMIC_STORED = 2,
  CTXSAN_ATOMIC_ACQUIRES = 4,
  CTXSAN_ATOMIC_RELEASES = 8,
  CTXSAN_ATOMIC_SEQUENTIAL = 16,
};

/* Value numbers pass between functions in the thread's slots: one for each lane of the arguments,
 * and then of the result. */
#define CTXSAN_ARGUMENT_SLOTS 12u
#define CTXSAN_SLOTS 16u

/* One hidden copy in each executable and shared library, filled in by the runtime. Code reaches it
 * without the GOT or a PLT, and while it is still zero no hook runs. */
struct ctxsan_module {
  uint64_t watching; /* 0 or 1, so that it can be added to a counter. */
  uint32_t mode;
  char *const *chunks; /* For inlined hooks; with no chunk in it, they call the runtime. */
  uint64_t tolerance;  /* fp_tolerance, in units of 2^-64. */
  struct ctxsan_access_hooks hooks;
};

/* What a unit's constructor says of it. The first two fields never change. */
struct ctxsan_registration {
  uint32_t abi_version;
  const char *source;
  uint32_t hooks;
  const char *analyses; /* From -fsanitize-ctx-analyses, or empty. */
  struct ctxsan_module *module;
  const struct ctxsan_global *global; /* An empty record among those of the module. */
};

/* A hook that is rarely called, or has much to do, saves the general registers itself, so its sites
 * need no spills. For the short and frequent ones that would double their cost. */
#define CTXSAN_HOOK __attribute__((preserve_most))

#ifndef __cplusplus
#pragma GCC visibility push(default)

extern _Thread_local struct ctxsan_tls __ctxsan_tls;

void __ctxsan_register(const struct ctxsan_registration *unit);
void __ctxsan_unregister(struct ctxsan_module *module);

/* First in an ifunc resolver. Only a static executable has it. */
void __ctxsan_resolving(void);

/* Returns the frame, and leaves the word for the function to save in tls.call. */
CTXSAN_HOOK struct ctxsan_frame *__ctxsan_enter(const struct ctxsan_function *function,
                                                void *const *return_slot);
/* It takes the words of the function's result that may be pointers. */
CTXSAN_HOOK void __ctxsan_leave(uint64_t saved, uintptr_t first, uintptr_t second);
CTXSAN_HOOK void __ctxsan_tick(void);
/* Before a copy or a fill of CTXSAN_LONG_COPY bytes or more, and before each in CTXSAN_MODE_BURST.
 * Its cost is `weight`, and this returns what to add to the counter of that. */
CTXSAN_HOOK uint64_t __ctxsan_weigh_copy(uint64_t size, uint64_t weight, uint32_t handle,
                                         uint64_t is_watched);

CTXSAN_HOOK struct ctxsan_run *__ctxsan_loop(struct ctxsan_run *outer, uint32_t handle);
/* Only in CTXSAN_MODE_LOOPS. The second comes before tls.loop is set to `outer`. */
CTXSAN_HOOK void __ctxsan_loop_iterated(struct ctxsan_run *run);
CTXSAN_HOOK void __ctxsan_loop_left(struct ctxsan_run *outer);

/* With CTXSAN_HOOKS_CALLS. Both take the handle of the function's entry. */
void __ctxsan_called(uint32_t handle);
void __ctxsan_returning(uint32_t handle);

void __ctxsan_load_range(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane);
void __ctxsan_store_range(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                          const void *value);
void __ctxsan_copy(uintptr_t to, uintptr_t from, uint64_t size, uint32_t handle);
void __ctxsan_fill(uintptr_t to, uint64_t byte, uint64_t size, uint32_t handle);
/* `value` is null for a load. Bit i of `mask` is lane i, of lane_size bytes. */
void __ctxsan_masked(uintptr_t address, uint64_t mask, uint32_t handle, uint32_t lane,
                     const void *value, uint32_t lane_size);

void __ctxsan_prefetch(uintptr_t address, uint32_t handle);

/* With CTXSAN_HOOKS_BRANCHES. Each takes its frame's base, its site's index and its function's
 * symbol hash. `jumped` runs at the destination, and takes the index of that site too. */
void __ctxsan_branch(uint32_t base, uint32_t site, uint32_t function, uint64_t is_taken);
void __ctxsan_jumped(uint32_t base, uint32_t site, uint32_t function, uint64_t destination);
void __ctxsan_indirect_call(uint32_t base, uint32_t site, uint32_t function, uint64_t target);

/* With CTXSAN_HOOKS_FETCHES. Each unit's constructor calls the first, and a later one the second.
 */
void __ctxsan_add_code(struct ctxsan_plain_unit *unit);
void __ctxsan_lay_out(void);
/* `callee` is a symbol's key, or the target of an indirect call. */
CTXSAN_HOOK void __ctxsan_fetch_callee(struct ctxsan_library_call *site, uint64_t callee,
                                       uint32_t handle);
CTXSAN_HOOK void __ctxsan_fetch(uint64_t address, uint64_t size, uint32_t handle);

/* These two bracket an atomic operation, and keep the value that it found in `old`. */
void __ctxsan_before_atomic(uintptr_t address, uint64_t size, void *old);
void __ctxsan_after_atomic(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                           const void *old, uint32_t did);
void __ctxsan_fence(uint32_t did);

/* A stack variable begins. One whose address escapes is aligned to 8 bytes. */
void __ctxsan_variable(uintptr_t address, uint64_t size, uint32_t handle);
void __ctxsan_escaping_variable(uintptr_t address, uint64_t size, uint32_t handle);
void __ctxsan_variadic(const void *list, uint64_t saved);

/* Code that has no hooks may read these bytes; or, if `size` is 0, the whole object. */
void __ctxsan_take(uintptr_t address, uint64_t size);
/* Such code may store a pointer in these. */
void __ctxsan_stored_unseen(uintptr_t address, uint64_t size);
/* Such code is handed this word; and it runs now, and may read all that it was ever handed. */
void __ctxsan_lend(uintptr_t word);
void __ctxsan_call_out(void);

/* The memory operands of inline assembly, which may name bytes that are not there. Its inputs, and
 * then its outputs, come before it; and the outputs again after it. */
void __ctxsan_operand_load(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane);
void __ctxsan_operand_storing(uintptr_t address, uint64_t size);
void __ctxsan_operand_stored(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane);

/* These follow an operation with that many operands, or come before a call for each argument, and
 * return the result's value number. `op` is a struct ctxsan_operator. Number 0 is not known. */
uint64_t __ctxsan_operation0(uint32_t handle, uint64_t op, uint64_t argument, uint64_t number);
uint64_t __ctxsan_operation1(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number);
uint64_t __ctxsan_operation2(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number, uint64_t b, uint64_t b_number);
uint64_t __ctxsan_operation3(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number, uint64_t b, uint64_t b_number, uint64_t c,
                             uint64_t c_number);
uint64_t __ctxsan_new_number(void);
uint64_t __ctxsan_load_number(uintptr_t address, uint32_t size);
void __ctxsan_store_number(uintptr_t address, uint32_t size, uint64_t number);
void __ctxsan_copy_numbers(uintptr_t to, uintptr_t from, uint64_t size); /* From 0 for a fill. */
void __ctxsan_pass_number(uint32_t slot, uint64_t number);
uint64_t __ctxsan_receive_number(uint32_t slot);

/* Before a long function of libm, with its first and last arguments. */
void __ctxsan_math_call(uint32_t handle, uint64_t op, uint64_t first, uint64_t last);

/* `callee` is null for an indirect call. If this returns non-zero, after_call follows, unless the
 * callee may return twice. */
CTXSAN_HOOK uint32_t __ctxsan_before_call(struct ctxsan_callee *callee, const void *target,
                                          struct ctxsan_call *call, uint64_t shape,
                                          uint32_t handle);
CTXSAN_HOOK void __ctxsan_after_call(struct ctxsan_call *call, uint64_t shape, uint32_t handle,
                                     uint64_t result);

#pragma GCC visibility pop
#endif

#endif
