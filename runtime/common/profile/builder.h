/* builder.h: builds a profile in an arena. Equal entries are stored once.
 *
 * Names in the structs given here are indexes from ctx_builder_string. Tables move as they grow,
 * so hold indexes across calls, not pointers. */
#ifndef CTX_COMMON_PROFILE_BUILDER_H
#define CTX_COMMON_PROFILE_BUILDER_H

#include "common/profile/profile.h"
#include "common/support/arena.h"
#include "common/support/map.h"

/* Where each entry of the profile that was last merged is in the sum. */
struct ctx_merged {
  uint32_t *strings, *functions, *contexts, *objects, *sets, *analyses;
  size_t capacity; /* Of all those together. */
};

struct ctx_builder {
  struct ctx_profile profile; /* Valid after every call. Set its threads and sample directly. */
  struct ctx_arena *arena;
  struct ctx_index strings, functions, contexts, objects, tallies;
  struct ctx_index *rows; /* For each analysis. */
  struct ctx_map blind_spots, sources, advice;
  struct ctx_merged merged;
  uint64_t addresses_taken; /* By the sets that were merged. */
};

/* An empty profile of one process with one thread, not sampled. */
void ctx_builder_init(struct ctx_builder *builder, struct ctx_arena *arena);

/* Frees the indexes. Nothing can be added afterwards. */
struct ctx_profile *ctx_builder_finish(struct ctx_builder *builder);

/* Both copy the text. Null and "" are string 0. */
uint32_t ctx_builder_string(struct ctx_builder *builder, const char *text);
uint32_t ctx_builder_substring(struct ctx_builder *builder, const char *text, size_t length);

/* A function is known by its name, file and line. Adding it again ORs in the flags. */
uint32_t ctx_builder_function(struct ctx_builder *builder, struct ctx_profile_function function);

/* A context is known by its parent, function, file, line, column and CTXSAN_CONTEXT_LOOP. Adding it
 * again ORs in the flags, adds the counts, sets the note if it had none, and the loop if it
 * is further in. Add a loop before the contexts that name it. */
uint32_t ctx_builder_context(struct ctx_builder *builder, struct ctx_profile_context context);

uint32_t ctx_builder_object(struct ctx_builder *builder, struct ctx_profile_object object);

/* A value for a union metric, from ranges that are sorted and disjoint. */
uint32_t ctx_builder_set(struct ctx_builder *builder, const struct ctx_profile_range *ranges,
                         uint32_t count);

/* Returns the new analysis's index. Add all its metrics, at least one, before its first row. */
uint32_t ctx_builder_analysis(struct ctx_builder *builder, const char *name, const char *help,
                              uint32_t flags);
uint32_t ctx_builder_metric(struct ctx_builder *builder, uint32_t analysis,
                            struct ctx_profile_metric metric);

/* Combines `values`, one for each metric, into the row with that key. */
void ctx_builder_row(struct ctx_builder *builder, uint32_t analysis, struct ctx_profile_row row,
                     const uint64_t *values);

/* The same for one metric that is a sum or a maximum. */
void ctx_builder_count(struct ctx_builder *builder, uint32_t analysis, struct ctx_profile_row row,
                       uint32_t metric, uint64_t value);

/* Counts add up under a name, and a count of 0 adds no entry. */
void ctx_builder_loss(struct ctx_builder *builder, const char *name, const char *advice,
                      uint64_t count);
void ctx_builder_blind_spot(struct ctx_builder *builder, const char *name, uint64_t calls);

/* A fingerprint of 0 adds no entry, and a line with two different fingerprints gets
 * CTXSAN_FINGERPRINT_MIXED. */
void ctx_builder_source(struct ctx_builder *builder, struct ctx_profile_source source);

/* The weights of one value add up. None can be added once they are sorted, as finishing does. */
void ctx_builder_tally(struct ctx_builder *builder, struct ctx_profile_tally tally);
void ctx_builder_sort_tallies(struct ctx_builder *builder);

/* A row's wastes and gains add up, and the texts of the greater waste stay. */
void ctx_builder_advice(struct ctx_builder *builder, struct ctx_profile_advice advice);

void ctx_builder_property(struct ctx_builder *builder, const char *name, const char *value);
void ctx_builder_argument(struct ctx_builder *builder, const char *argument);

#endif
