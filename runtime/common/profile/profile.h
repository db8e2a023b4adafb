/* profile.h: a profile in memory. The runtime builds one, a file holds one, and every view reads
 * one without knowing the analyses in it.
 *
 * Tables refer to each other by index. Entry 0 of strings, functions, contexts and objects is
 * all zero and means none. A context's parent comes before it, and so does the loop around a loop.
 */
#ifndef CTX_COMMON_PROFILE_PROFILE_H
#define CTX_COMMON_PROFILE_PROFILE_H

#include "ctxsan/kinds.h"

#include <stdint.h>

enum ctx_function_flags {
  CTX_FUNCTION_UNINSTRUMENTED = 1,
  CTX_FUNCTION_UNOPTIMIZED = 2, /* Built at -O0. */
  CTX_FUNCTION_LTO = 4,         /* Seen before link-time optimisation. */
};

struct ctx_profile_function {
  uint32_t name, file, line, module, flags;
};

/* One frame of a path, and through `parent` the whole path. Threads share these, and so do the
 * copies of a site that unrolling or vectorising made: it has the flags of them all. */
struct ctx_profile_context {
  uint32_t parent, function, file, line, column;
  uint32_t flags;
  uint32_t loop; /* The innermost loop around it in its compiled function, as a context. */
  uint32_t note; /* A site's callee or bulk operation ("free", "memset"); a loop's remark. */
  uint64_t instructions; /* Run here and not in callees, by all threads. */
  uint64_t access_time;  /* Nanoseconds in its access, and in the instructions that only feed it. */
};

struct ctx_profile_object {
  uint32_t kind, name, field;
  uint32_t allocated; /* A context. */
  uint32_t type;      /* The struct that has the field, in an object that was not declared. */
};

enum ctx_metric_flags {
  CTX_METRIC_BASE = 1, /* What the others are a share of. A row with nothing else is no finding. */
};

struct ctx_profile_metric {
  uint32_t name, unit, help;
  uint32_t combine, flags;
  uint32_t numerator, denominator; /* Of a ratio: metrics of the same analysis. */
};

/* The value of a union metric indexes `sets`; set 0 is empty. */
struct ctx_profile_range {
  uint64_t begin, end;
};
struct ctx_profile_set {
  uint32_t first_range, range_count; /* Sorted and disjoint. */
};

enum ctx_row_flags { CTX_ROW_SAME_ITERATION = 1 };

/* Rows with the same key may repeat, and combine. Thread 0 is the main thread. */
struct ctx_profile_row {
  uint32_t thread, context, earlier, object;
  uint32_t scope; /* A loop's context. */
  uint32_t flags;
};
#define CTX_THREAD_MANY UINT32_MAX /* Threads that were merged at a limit. */

enum ctx_analysis_flags {
  CTX_ANALYSIS_BLAMES_EARLIER = 1, /* The earlier access of a pair is the wasted one. */
  CTX_ANALYSIS_INCIDENTAL = 2, /* It comes with the default ones, so runs with and without agree. */
  CTX_ANALYSIS_QUIET = 4,      /* Nobody named it, and it found too little to be shown unasked. */
  CTX_ANALYSIS_RECORDS_ADVICE = 8, /* Its advisor's words and advice are in the profile. */
  CTX_ANALYSIS_WEAK_IS_EXACT = 16, /* That advisor's is_weak_exact. */
  CTX_ANALYSIS_TIME = 32,          /* Its first metric is what shares of the run are shares of. */
  CTX_ANALYSIS_BUG = 64,           /* That advisor's is_bug and is_symptom. */
  CTX_ANALYSIS_SYMPTOM = 128,
};

enum ctx_spread_grouping {
  CTX_SPREAD_TOTAL,
  CTX_SPREAD_CONTEXT,
  CTX_SPREAD_LINE,
  CTX_SPREAD_FUNCTION,
  CTX_SPREAD_FUNCTION_INCLUSIVE,
  CTX_SPREAD_GROUPINGS
};

/* In a merged profile, what one metric of a group of rows came to in each process. */
struct ctx_profile_spread {
  uint32_t grouping, metric;
  struct ctx_profile_row group; /* One of its rows, with no thread. */
  uint32_t rank;                /* The lowest that has the maximum. */
  uint64_t minimum, maximum, sum;
};
#define CTX_NO_RANK UINT32_MAX

enum { CTX_ADVISOR_WORDS = 15 };

struct ctx_profile_analysis {
  uint32_t name, help, flags;
  uint32_t words[CTX_ADVISOR_WORDS];
  uint32_t metric_count, row_count;
  struct ctx_profile_metric *metrics;
  struct ctx_profile_row *rows;
  uint64_t *values; /* metric_count for each row, already scaled by the sampling rate. */
  struct ctx_profile_spread *spreads;
  uint32_t spread_count;
};

struct ctx_profile_loss {
  uint32_t name;
  uint32_t advice; /* A sentence that says what was lost, and names the option to raise. */
  uint64_t count;
};

/* An uninstrumented function that was called, and whose accesses are not known. */
struct ctx_profile_blind_spot {
  uint32_t name;
  uint64_t calls;
};

/* A fact about the run: "pid", "host", "label", "ended" and so on. */
struct ctx_profile_property {
  uint32_t name, value;
};

/* The function of the context that stands for callers that were merged. */
#define CTX_MERGED_CONTEXTS "(merged contexts)"

/* The property of a profile that leaves out some of what a process did. */
#define CTX_PARTIAL_RUN "partial"
/* That of one in which the partners of hot loads were sampled. */
#define CTX_SAMPLED_PAIRS "sampled_pairs"

/* What a line of source said when it was compiled; line 0 is the whole file. */
struct ctx_profile_source {
  uint32_t file, line;
  uint32_t fingerprint; /* See ctxsan/fingerprints.h. */
};

/* How often a value was sampled among an analysis's waste at a context. With size 0 it stands for
 * all the values that are not listed. They are sorted by analysis, context and operand. */
struct ctx_profile_tally {
  uint32_t analysis; /* Its name. */
  uint32_t context;
  uint8_t operand; /* From 1; or 0 for the value that is stored or computed. */
  uint8_t lane, size;
  uint64_t bits;
  uint64_t weight; /* CTXSAN_SAMPLES for each occurrence. */
};

static inline uint64_t ctx_tally_place(const struct ctx_profile_tally *tally) {
  return (uint64_t)tally->analysis << 32 | tally->context;
}

/* What an outside client's advisor said of one kind of waste in a row, for all threads. */
struct ctx_profile_advice {
  uint32_t analysis; /* Its name. */
  uint32_t context, earlier, object, scope, kind;
  uint32_t text, cautious_text; /* The second is for when the site is not all waste. */
  uint64_t waste, gain;         /* The gain is in 1024ths. */
};

/* Of all that comes before the texts. Its collisions are ignored. */
uint64_t ctx_advice_hash(const struct ctx_profile_advice *advice);

struct ctx_profile {
  uint32_t processes, threads, sample;
  uint32_t string_count, argument_count, property_count, function_count, context_count;
  uint32_t object_count, analysis_count, set_count, range_count, loss_count, blind_spot_count;
  const char **strings; /* Any bytes but NUL; strings[0] is "". */
  uint32_t *arguments;  /* The command line. */
  struct ctx_profile_property *properties;
  struct ctx_profile_function *functions;
  struct ctx_profile_context *contexts;
  struct ctx_profile_object *objects;
  struct ctx_profile_analysis *analyses;
  struct ctx_profile_set *sets;
  struct ctx_profile_range *ranges;
  struct ctx_profile_loss *losses;
  struct ctx_profile_blind_spot *blind_spots;
  struct ctx_profile_source *sources;
  uint32_t source_count;
  struct ctx_profile_tally *tallies;
  uint32_t tally_count;
  struct ctx_profile_advice *advice;
  uint32_t advice_count;
};

/* "" if the profile has none of that name. */
const char *ctx_profile_property(const struct ctx_profile *profile, const char *name);

/* Null if the profile has none of that name. */
const struct ctx_profile_analysis *ctx_profile_analysis_named(const struct ctx_profile *profile,
                                                              const char *name);

#endif
