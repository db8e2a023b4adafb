/* client.h: write an analysis, and get call paths, data objects, shadow memory and reports for it.
 * docs/clients.md is the tutorial. advice.h and inline.h add advice, and a faster way for accesses.
 *
 * A callback runs on the program's thread and stack, perhaps in a signal handler, and only while
 * the program is watched. One thread's callbacks never nest. */
#ifndef CTXSAN_CLIENT_H
#define CTXSAN_CLIENT_H

#include "call_events.h"
#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define CTXSAN_CLIENT_ABI 2

/* ---- Declaring a client -------------------------------------------------------------------- */

struct ctxsan_metric {
  const char *name, *unit, *help;
  enum ctxsan_combine combine;
  bool is_base;                    /* The others are shown as shares of it. */
  uint32_t numerator, denominator; /* Of a ratio, as indexes. */
};

enum ctxsan_client_flags {
  CTXSAN_NEEDS_OBJECTS = 1,  /* It calls ctxsan_object_at, with or without the objects add-on. */
  CTXSAN_BLAMES_EARLIER = 2, /* The earlier access of a pair is the wasted one. */
  CTXSAN_KEEPS_SHADOW = 4,   /* Its shadow is not zeroed where an object begins. */
  CTXSAN_NEEDS_THREADS = 8,  /* If it runs alone, watching waits for a second thread. */
  CTXSAN_NEEDS_NUMBERS = 16, /* It follows operands' value numbers through memory. */
};

enum ctxsan_option_kind {
  CTXSAN_OPTION_FLAG,     /* Read it with ctxsan_flag. */
  CTXSAN_OPTION_COUNT,    /* ctxsan_count_option */
  CTXSAN_OPTION_FRACTION, /* From 0 to 1: ctxsan_fraction_option */
  CTXSAN_OPTION_TEXT,     /* ctxsan_option */
  CTXSAN_OPTION_LIST,     /* The same, but it goes on past commas and spaces. */
};

/* An option in CTXSAN_OPTIONS. Its name must be no other's. */
struct ctxsan_client_option {
  const char *name;
  enum ctxsan_option_kind kind;
  const char *initial; /* The default, as a user would write it. */
  const char *help;
  uint32_t least, greatest; /* Of a count; a greatest of 0 is no limit. */
};

struct ctxsan_self;

/* Leave out the callbacks that are not wanted: the events then cost nothing. */
struct ctxsan_client {
  uint32_t abi; /* CTXSAN_CLIENT_ABI */
  uint32_t flags;
  const char *name, *help;
  const struct ctxsan_metric *metrics; /* Ended by one with no name. Rows rank by `wasted`. */
  size_t state_size;                   /* Of each thread's zeroed `state`. */
  size_t row_size; /* Of a row, if it has zeroed space of the client's own after its values. */
  uint32_t shadow_size, shadow_unit; /* A cell of this size for each unit, a power of two. */

  /* Once, before any other. It may still change the fields of the client. */
  void (*on_start)(struct ctxsan_client *client);
  /* Once, after every on_thread_end and before the last profile is written. */
  void (*on_exit)(void);
  /* Before the thread's first event. */
  void (*on_thread_begin)(struct ctxsan_self *self);
  /* After its last: on another thread, once it is seen to have gone, or as the process ends. */
  void (*on_thread_end)(struct ctxsan_self *self);
  /* Before the thread's first event after a time unwatched. The shadow is zero again. */
  void (*on_resume)(struct ctxsan_self *self);
  /* In a forked child, whose rows are zero again. The other threads get no on_thread_end. */
  void (*on_fork)(struct ctxsan_self *self);
  /* As each profile is made, dumps too, while other threads may run. `self` is
   * that of the thread that asked for the profile, if its state can be used; or null. */
  void (*on_profile)(struct ctxsan_self *self);

  void (*on_load)(struct ctxsan_self *self, const struct ctxsan_access *load);
  void (*on_store)(struct ctxsan_self *self, const struct ctxsan_access *store);
  void (*on_allocate)(struct ctxsan_self *self, const struct ctxsan_allocation *allocation);
  void (*on_free)(struct ctxsan_self *self, const struct ctxsan_allocation *allocation);
  void (*on_array)(struct ctxsan_self *self, const struct ctxsan_array *array);
  void (*on_sync)(struct ctxsan_self *self, const struct ctxsan_sync *sync);
  void (*on_prefetch)(struct ctxsan_self *self, const struct ctxsan_access *prefetch);

  /* These need hooks that -fsanitize-ctx-events adds. The first two get the function's entry; one
   * that is left by longjmp or an exception has no return. */
  void (*on_call)(struct ctxsan_self *self, ctxsan_context function);
  void (*on_return)(struct ctxsan_self *self, ctxsan_context function);
  void (*on_loop)(struct ctxsan_self *self, const struct ctxsan_loop_event *loop);
  void (*on_branch)(struct ctxsan_self *self, const struct ctxsan_branch *branch);
  void (*on_fetch)(struct ctxsan_self *self, const struct ctxsan_fetch *fetch);
  void (*on_operation)(struct ctxsan_self *self, const struct ctxsan_operation *operation);
  /* A call to a long function of libm, in any build with accesses. Only the bits of its first and
   * last operands are known, as operands 0 and 1. */
  void (*on_math_call)(struct ctxsan_self *self, const struct ctxsan_operation *call);
  void (*on_pure_call)(struct ctxsan_self *self, const struct ctxsan_pure_call *call);
  void (*on_io)(struct ctxsan_self *self, const struct ctxsan_io *io);
  /* The heap alone. Unlike on_allocate, it leaves stack variables on their fast path. */
  void (*on_block)(struct ctxsan_self *self, const struct ctxsan_block *block);

  /* How many innermost frames of a row's path the profile leaves out, such as a wrapper's. */
  size_t (*hidden_frames)(ctxsan_context context);

  /* As each profile is made. It fills in a zeroed row, which is added to that context's. */
  void (*on_counts)(const struct ctxsan_counts *counts, uint64_t *row);

  const struct ctxsan_client_option *options; /* Ended by one with no name. */
  /* Once the options are read, whether or not the client is to run. It may call ctxsan_refuse. */
  void (*on_options)(void);
  const struct ctxsan_advisor *advisor;    /* See advice.h. */
  const struct ctxsan_access_hooks *hooks; /* See inline.h. */
};

void ctxsan_register(struct ctxsan_client *client);

#define CTXSAN_CLIENTS_SECTION "ctxsan_clients"

#define CTXSAN_LIST(client)                                                                        \
  static struct ctxsan_client *ctxsan_listed_##client                                              \
      __attribute__((used, retain, section(CTXSAN_CLIENTS_SECTION))) = &(client)

/* Makes a client known, whether it is linked into the program or loaded by client=lib.so. The
 * runtime finds its own, and an executable's, in the section before any constructor has run. */
#ifdef CTXSAN_BUILT_IN
#define CTXSAN_REGISTER(client) CTXSAN_LIST(client)
#else
#define CTXSAN_REGISTER(client)                                                                    \
  __attribute__((constructor(101))) static void ctxsan_register_##client(void) {                   \
    ctxsan_register(&(client));                                                                    \
  }                                                                                                \
  CTXSAN_LIST(client)
#endif

/* ---- A client on one thread ---------------------------------------------------------------- */

struct ctxsan_key {
  ctxsan_context context, earlier;
  ctxsan_object object;
  uint32_t scope; /* From ctxsan_scope_since. */
};

enum {
  CTXSAN_RECENT_ROWS = 1 << 14,
  CTXSAN_SHADOW_SPAN = 1 << 22,
  CTXSAN_CONTEXT_BITS = 29,
  CTXSAN_PART_BYTES = 2048
};

struct ctxsan_self {
  void *state;
  uint32_t thread;      /* The main thread is 0, and the others count in order of creation. */
  ctxsan_object object; /* With the objects add-on, that of the access or array at hand. */

  /* The rest serves the inline functions below. */
  const uint64_t *clock; /* Null without the scope add-on. */
  char **shadow;
  struct ctxsan_key *recent[CTXSAN_RECENT_ROWS]; /* A row's values follow its key. */
};

/* ---- Rows: each has a uint64_t for each metric, belongs to its thread, and never moves ------ */

uint64_t *ctxsan_find_row(struct ctxsan_self *self, struct ctxsan_key key);

static inline struct ctxsan_key **ctxsan_recent_row(struct ctxsan_self *self,
                                                    struct ctxsan_key key) {
  uint32_t others = (key.earlier + (key.object + key.scope * 31) * 4099) * 0x9E3779B1u >> 18;
  return &self->recent[(key.context + others) % CTXSAN_RECENT_ROWS];
}

static inline uint64_t *ctxsan_row_at(struct ctxsan_self *self, struct ctxsan_key key) {
  struct ctxsan_key *row = *ctxsan_recent_row(self, key);
  if (__builtin_expect(row &&
                           ((uint64_t)row->earlier << 32 | row->context) ==
                               ((uint64_t)key.earlier << 32 | key.context) &&
                           ((uint64_t)row->scope << 32 | row->object) ==
                               ((uint64_t)key.scope << 32 | key.object),
                       1))
    return (uint64_t *)(row + 1);
  return ctxsan_find_row(self, key);
}

/* The row of a context, and of the object at hand. */
static inline uint64_t *ctxsan_row(struct ctxsan_self *self, ctxsan_context context) {
  struct ctxsan_key key = {context, 0, self->object, 0};
  return ctxsan_row_at(self, key);
}

/* The same if it is at hand, or null. A callback that then ends in a tail call needs no frame. */
static inline uint64_t *ctxsan_known_row(struct ctxsan_self *self, ctxsan_context context) {
  struct ctxsan_key key = {context, 0, self->object, 0}, *row = *ctxsan_recent_row(self, key);
  bool is_known =
      row && !((row->context ^ context) | row->earlier | (row->object ^ key.object) | row->scope);
  return __builtin_expect(is_known, 1) ? (uint64_t *)(row + 1) : NULL;
}

/* A context with the time at which it ran. Keep one for the earlier access of a pair. 0 is none. */
typedef uint64_t ctxsan_moment;

static inline ctxsan_moment ctxsan_now(const struct ctxsan_self *self, ctxsan_context context) {
  return (self->clock ? *self->clock << CTXSAN_CONTEXT_BITS : 0) | context;
}

static inline ctxsan_context ctxsan_context_of(ctxsan_moment moment) {
  return moment & ((1u << CTXSAN_CONTEXT_BITS) - 1);
}

/* The loop that holds both that moment and this one, as a key names it; or 0. */
uint32_t ctxsan_scope_since(ctxsan_moment earlier);

/* The row of a pair, with its object and its scope if those add-ons run. */
static inline uint64_t *ctxsan_pair(struct ctxsan_self *self, ctxsan_context context,
                                    ctxsan_moment earlier) {
  struct ctxsan_key key = {context, ctxsan_context_of(earlier), self->object,
                           self->clock ? ctxsan_scope_since(earlier) : 0};
  return ctxsan_row_at(self, key);
}

/* A row's value of a CTXSAN_UNION metric points to the part of its set that was last added to. */
struct ctxsan_part {
  uint64_t index; /* Its address over CTXSAN_PART_BYTES. */
  uint64_t bits[CTXSAN_PART_BYTES / 64];
};

void ctxsan_include_any(struct ctxsan_self *self, uint64_t *value, uintptr_t address,
                        uint64_t size);

/* Adds bytes to such a value. */
static inline void ctxsan_include(struct ctxsan_self *self, uint64_t *value, uintptr_t address,
                                  uint64_t size) {
  struct ctxsan_part *part = (struct ctxsan_part *)(uintptr_t)*value;
  if (__builtin_expect(
          part && part->index == address / CTXSAN_PART_BYTES && size - 1 < 64 - address % 64, 1))
    part->bits[address % CTXSAN_PART_BYTES / 64] |= UINT64_MAX >> (64 - size) << address % 64;
  else
    ctxsan_include_any(self, value, address, size);
}

/* ---- Dominant values: findings then say that a context's waste is "90% zero" ----------------- */

struct ctxsan_value {
  uint64_t bits;
  uint8_t lane, size;
};

enum { CTXSAN_SAMPLES = 256 };
#define CTXSAN_GOLDEN 0x9E3779B9u

/* The weight of an event that has had `count` like it before, or 0 if it is to be passed over.
 * The first CTXSAN_SAMPLES are all taken, and then ever fewer, at no fixed period. */
static inline uint64_t ctxsan_sample_weight(uint64_t count) {
  uint32_t chance = (uint32_t)count * CTXSAN_GOLDEN;
  if (__builtin_expect(chance * count >= (uint64_t)CTXSAN_SAMPLES << 32, 1))
    return 0;
  return count > CTXSAN_SAMPLES ? count : (uint64_t)CTXSAN_SAMPLES;
}

/* `operand` counts from 1, and is 0 for the value that is loaded, stored or computed. */
void ctxsan_tally(struct ctxsan_self *self, ctxsan_context context, unsigned operand,
                  struct ctxsan_value value, uint64_t weight);

/* Tallies the operands that are not constants. The second adds the result, or an argument. */
void ctxsan_tally_operands(struct ctxsan_self *self, const struct ctxsan_operation *operation,
                           uint64_t weight);
void ctxsan_tally_operation(struct ctxsan_self *self, const struct ctxsan_operation *operation,
                            uint64_t weight);

/* ---- Shadow memory: shared by all threads, and zero wherever an object begins --------------- */

char *ctxsan_make_shadow(struct ctxsan_self *self, uintptr_t address);

/* The cells of an address's span, or null if no thread has asked for one of them. */
static inline char *ctxsan_shadow_span(const struct ctxsan_self *self, uintptr_t address) {
  return self->shadow[(address & 0xFFFFFFFFFFFFu) / CTXSAN_SHADOW_SPAN];
}

static inline void *ctxsan_shadow(struct ctxsan_self *self, uintptr_t address, size_t size,
                                  size_t unit) {
  char *span = ctxsan_shadow_span(self, address);
  if (__builtin_expect(!span, 0) && !(span = ctxsan_make_shadow(self, address)))
    return NULL;
  return span + address % CTXSAN_SHADOW_SPAN / unit * size;
}

/* The cell of an address; null, with the loss counted, if there is no memory. The type and the unit
 * are those declared. Cells are consecutive up to the next multiple of CTXSAN_SHADOW_SPAN. */
#define CTXSAN_SHADOW(self, type, unit, address)                                                   \
  ((type *)ctxsan_shadow(self, address, sizeof(type), unit))

/* ---- Contexts ------------------------------------------------------------------------------ */

/* In constant time: the innermost call in progress, or the entry of the function that runs. */
ctxsan_context ctxsan_current(void);

struct ctxsan_location {
  const char *function; /* Its name, demangled; "" if it is uninstrumented. */
  const char *file;
  uint32_t line, column;
};

/* Fills in a path from the innermost frame, inlined ones too, and returns its whole length. */
size_t ctxsan_path(ctxsan_context context, struct ctxsan_location *frames, size_t capacity);

/* The call that led to a context's compiled function, or 0. */
ctxsan_context ctxsan_caller(ctxsan_context context);

/* The innermost context on both paths. If they part in a function, that is its entry. */
ctxsan_context ctxsan_common_ancestor(ctxsan_context a, ctxsan_context b);

/* Whether both are on one line of one file, whatever their callers. */
bool ctxsan_same_line(ctxsan_context a, ctxsan_context b);

/* Visits every context of every thread's tree, callers first, until `visit` returns false. */
void ctxsan_each_context(bool (*visit)(ctxsan_context context, void *data), void *data);

struct ctxsan_site_info {
  uint64_t id;        /* Equal for one site from any caller, and in every run of one build. */
  const char *callee; /* The symbol that it calls, or its bulk operation; or "". */
  uint8_t lane, lane_size;
  bool is_vector, is_volatile, is_in_loop;
  bool is_speculative; /* A load that the optimiser may have moved ahead of a test, or widened. */
  bool stores_vtable;  /* A destructor stores a pointer, as it does to set its object's type. */
};

struct ctxsan_site_info ctxsan_site_of(ctxsan_context context);

/* ---- Objects ------------------------------------------------------------------------------- */

struct ctxsan_instance {
  uintptr_t begin; /* Of the one block or variable. */
  ctxsan_object object;
};

/* Takes no lock. All zero if nothing is known to lie there. Needs CTXSAN_NEEDS_OBJECTS. */
struct ctxsan_instance ctxsan_object_at(uintptr_t address);

struct ctxsan_object_info {
  enum ctxsan_object_kind kind;
  const char *name;         /* Or null. */
  ctxsan_context allocated; /* 0 for a static one. */
  const char *field;        /* Of an object at hand, in a build with -g; or null. */
};

struct ctxsan_object_info ctxsan_describe_object(ctxsan_object object);

/* ---- History: what the default analyses know of each byte, for any client beside them ------- */

/* Whether that is all that happened to the object here. Uninstrumented code may add to it. */
bool ctxsan_has_history(uintptr_t address);

struct ctxsan_stretch {
  uint64_t size;
  ctxsan_context context; /* 0 if none of the bytes had such an access. */
};

/* Some of the first of these bytes, at least one, that share their last load or last store. Bytes
 * that had none go with any. */
struct ctxsan_stretch ctxsan_last_access(uintptr_t address, uint64_t size, bool is_store);

/* Just past the last of these bytes that was loaded or stored, as an offset. */
uint64_t ctxsan_used_size(uintptr_t address, uint64_t size);

/* Whether all these bytes were last loaded with this value, and not stored since. */
bool ctxsan_still_holds(uintptr_t address, const void *bytes, uint64_t size);

/* ---- Services that are safe in a signal handler, and that the program does not notice ------- */

/* Zeroed pages that cost nothing until they are touched; null if there are none. */
void *ctxsan_map(size_t size);
void ctxsan_unmap(void *pages, size_t size);

/* Small zeroed memory that is never freed; null if there is none. */
void *ctxsan_take(size_t size);

/* These two ask the kernel. */
enum ctxsan_medium ctxsan_medium_of(int descriptor);
struct ctxsan_open_file ctxsan_open_file_of(int descriptor);

/* A lock that starts zeroed. One whose holder has gone, by a fork or a jump, is taken over. */
struct ctxsan_lock {
  const void *owner;
  uint64_t turns;
};
void ctxsan_lock(struct ctxsan_lock *lock);
void ctxsan_unlock(struct ctxsan_lock *lock);

/* Up to 8 bytes of a value, as a number. */
static inline uint64_t ctxsan_bits(const void *value, uint64_t size) {
  uint64_t bits = 0;
  if (size == 8)
    __builtin_memcpy(&bits, value, 8);
  else if (size == 4)
    __builtin_memcpy(&bits, value, 4);
  else
    while (size--)
      bits = bits << 8 | ((const unsigned char *)value)[size];
  return bits;
}

/* Whether two values of up to 8 bytes are within fp_tolerance in every floating-point lane. */
bool ctxsan_near(uint64_t a, uint64_t b, unsigned size, enum ctxsan_lane lane);

/* An option's value as it was written, or its default; null if there is no such option. */
const char *ctxsan_option(const char *name);
/* Whether an option that is 0 or 1 is on, however that was spelt. */
bool ctxsan_flag(const char *name);

/* The value of an option of that kind, or 0. */
uint64_t ctxsan_count_option(const char *name);
double ctxsan_fraction_option(const char *name);

/* For on_options and on_start: prints one line, and ends the program before it begins. */
__attribute__((noreturn, format(printf, 1, 2))) void ctxsan_refuse(const char *format, ...);

/* Counts what a limit cost, under `losses`. The advice names the option to raise. These two keep
 * the pointers that they are given. */
void ctxsan_lose(const char *name, const char *advice, uint64_t count);

/* A fact about the run, for the profile. */
void ctxsan_property(const char *name, const char *value);

/* ---- A queue, for a client that wants every event and does little with each ---------------- */

enum ctxsan_step_kind {
  CTXSAN_STEP_LOAD = 1,
  CTXSAN_STEP_STORE = 2,
  CTXSAN_STEP_BRANCH = 4,
  CTXSAN_STEP_JUMP = 5
};

/* The key has the context, above that the kind, and in its high half the size or the outcome. */
struct ctxsan_step {
  uint64_t key, address;
};

enum { CTXSAN_QUEUE_SLACK = 16 };

/* For a callback. If this is the only analysis, it returns true. The thread may then put loads,
 * stores, branches and jumps in these zeroed steps, in place of their callbacks, until
 * they are full. It may fill up to CTXSAN_QUEUE_SLACK more. A branch's address is not set. */
bool ctxsan_open_queue(struct ctxsan_step *steps, size_t count);

/* Closes this thread's queue, and returns the end of its steps; null if it was not open. A step
 * that is still zero stands for one that was lost, as a signal handler wrote in the same place. */
struct ctxsan_step *ctxsan_close_queue(void);

/* For on_fetch. `stamps` has a word for each CTXSAN_CODE_CHUNK of the code's space, and those of a
 * line must be all zero or none. Unless another client wants fetches too, one that finds no zero
 * may then just set a word of each line that it runs to its time, with no callback: for the
 * program's own code, every word that it runs. Null ends that. */
void ctxsan_stamp_fetches(uint64_t *stamps);

/* ---- A file beside the profile ------------------------------------------------------------- */

/* Each process has its own, which is made when it is first needed. Its name is the profile's and
 * the suffix, with a number between them if that name is taken. */
struct ctxsan_file {
  const char *suffix;
  const void *header; /* Its first bytes: at least one. */
  size_t header_size;
  void (*on_create)(void); /* It may change the header. */

  char path[4096]; /* The rest starts zeroed, and is the runtime's to set. */
  long process;
  uint64_t size;
  bool is_full;
};

/* Adds bytes in one piece, and returns their offset; or 0 if they were not written. Once a piece
 * has failed, or would have taken the file past `limit`, only those with a limit of 0 are tried. */
uint64_t ctxsan_append(struct ctxsan_file *file, const void *bytes, size_t size, uint64_t limit);

/* For on_profile: the indexes that the profile's tables give these. */
uint32_t ctxsan_profile_context(ctxsan_context context);
uint32_t ctxsan_profile_object(ctxsan_object object);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
