/* advice.h: how an analysis ranks its findings, and what it tells the user to do about them.
 * docs/clients.md has an example.
 *
 * An advisor judges one row of a finished profile at a time, by the evidence alone. Its contexts
 * and objects are the profile's numbers, which only the functions here understand. */
#ifndef CTXSAN_ADVICE_H
#define CTXSAN_ADVICE_H

#include "client.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- The evidence -------------------------------------------------------------------------- */

/* An analysis counts up to two kinds of waste: the plain one, and a weaker one such as `approx`. */
enum ctxsan_waste { CTXSAN_WASTE_PLAIN, CTXSAN_WASTE_WEAK, CTXSAN_WASTE_KINDS };

/* A site that is wasteful less often than this needs a test to avoid it, which rarely pays. */
#define CTXSAN_MOSTLY 0.75
/* A smaller gain is not worth fixing. */
#define CTXSAN_LEAST_GAIN 0.01

/* An access, an operation or a call, as it was compiled. */
struct ctxsan_instruction {
  uint32_t flags;      /* enum ctxsan_context_flags */
  const char *callee;  /* The libc function or bulk operation that made it, or "". */
  const char *pointer; /* The parameter to mark restrict: "" if it has no name, null if none. */
};

/* What a place in the source did in the whole run. A change there holds for every caller, copy and
 * thread, so this counts them all, whatever is filtered or suppressed. */
struct ctxsan_site_totals {
  /* The profile is not sampled, lost nothing and covers the whole run. */
  bool is_exact;
  /* That, and all that the site did was wasted. Nothing less supports advice to remove it. */
  bool is_all_wasted;
  double needed_share; /* What was not wasted. Approximate equality is no waste here. */
  /* The context on which the least was wasted, of those that ran more than a few times; or 0. */
  uint32_t least_wasteful;
  double least_share;
  uint32_t flags; /* Of all its contexts. */
  /* A store that overwrites this one, so near that the optimiser may have replaced a read between
   * them with the value itself; or 0. That read would be in the source and in no count. */
  uint32_t near_killer;
  /* Where callers differ: a call on the given path that led to nothing but waste, and one in its
   * place that did not. Both are 0 if there is no such pair. */
  uint32_t wasteful_call, needing_call;
};

/* A function whose source is the user's, so that it could be inlined. */
struct ctxsan_call_target {
  uint32_t context; /* One inside it; 0 if the call has no such target. */
  bool is_indirect;
};

/* Which loop carries a pair, by the scope add-on. */
enum ctxsan_carrier {
  CTXSAN_CARRIER_UNKNOWN,
  CTXSAN_CARRIER_NONE,  /* One iteration of the row's scope holds both accesses. */
  CTXSAN_CARRIER_INNER, /* The innermost loop around the later access, perhaps in a caller. */
  CTXSAN_CARRIER_OUTER,
};

struct ctxsan_evidence {
  struct ctxsan_key row; /* Its scope is a loop's context. */
  uint32_t blamed;       /* The context whose work is wasted. */
  enum ctxsan_waste kind;
  uint64_t waste; /* The row's, of that kind. */
  double share;   /* Of its context's accesses to the object, those wasted so or more plainly. */
  /* The share of the run that the row's waste takes: ctxsan_time_share of the blamed context, times
   * the part of that context's base metric that this row wastes. */
  double time;
  /* The share of the run in `loop`, split among the loop's rows by their waste. It is split once
   * among invariant accesses, and once among the others. */
  double loop_time;

  uint32_t loop; /* The innermost around the blamed context, perhaps in a caller; or 0. */
  enum ctxsan_carrier carrier;
  double outer_share; /* Of its context's plain waste, what outer loops carry. */
  double pair_share; /* Of its waste, what has this partner, if that is another site of its loop. */

  struct ctxsan_instruction later, earlier;
  bool same_site;  /* Both accesses have one context. */
  bool same_frame; /* Both are in one function on one path. */
  bool same_loop;  /* Both have the same innermost loop in their function, a small one. */
  bool in_loop;    /* A small loop runs around the blamed access, perhaps in a caller. */

  struct ctxsan_call_target call;      /* What the row's context calls. */
  struct ctxsan_call_target loop_call; /* Something that `loop` calls. */

  /* These are for advice alone, and are all zero when the gain is asked for. */
  struct ctxsan_site_totals site; /* Of the blamed access. */
  uint32_t reader;                /* The context that loads most from the object, or 0. */

  /* These serve the functions below. */
  const struct ctx_assessor *assessor;
  const uint64_t *values;
};

/* ---- The advisor --------------------------------------------------------------------------- */

/* How the views speak of one kind of waste. Any may be left out. */
struct ctxsan_waste_words {
  const char *metric;                      /* Null for the ranking metric, or for no weak waste. */
  const char *adjective;                   /* "8 bytes ..." */
  const char *earlier_label, *later_label; /* Under the source lines. */
  const char *earlier_heading, *later_heading; /* Before the paths. */
  const char *twice_heading; /* Before the path, if both accesses have the same one. */
};

struct ctxsan_advisor {
  const char *verb; /* "24 bytes ..." of the base metric. */
  struct ctxsan_waste_words words[CTXSAN_WASTE_KINDS];
  bool needs_pair;    /* A row with no earlier access gets no advice. */
  bool is_weak_exact; /* The weak kind is waste for certain, and no approximation. */
  bool is_bug;        /* Its findings come first, always show, and have no gain. */
  /* It counts what a cause leaves behind, as a copy leaves dead stores. Where findings overlap, a
   * cause leads, and a symptom becomes its evidence. */
  bool is_symptom;
  bool is_by_function; /* A finding is a whole compiled function, and no loop or line. */
  /* A finding is all the rows that get one piece of advice, wherever they are. `advise` then gives
   * constants, and is asked of every row with the evidence that `gain` has. */
  bool is_by_advice;

  /* The share of the run, from 0 to 1, that a fix of this row would save. A finding's gain is the
   * sum over its rows. It is asked of every row, so keep it cheap. If it is left out, it is
   * ctxsan_avoidable. */
  double (*gain)(const struct ctxsan_evidence *evidence);
  /* A sentence on the likely fix, or null if the evidence supports none, and a finding with none
   * gains nearly nothing. It may say to remove something only if `site.is_all_wasted`, and
   * otherwise says which part is needed. */
  const char *(*advise)(const struct ctxsan_evidence *evidence);
  /* What to look for where `advise` gives null. It may be left out. */
  const char *otherwise;
  /* Findings are merged if this gives their heaviest rows one key, other than 0: one change cures
   * them all, as for the callers of a function. It has the evidence that `gain` has. */
  uint64_t (*common_fix)(const struct ctxsan_evidence *evidence);
};

/* The time that a fix can hope to save: less where waste is rare at its site, or weak. */
static inline double ctxsan_avoidable(const struct ctxsan_evidence *e) {
  return e->time * e->share * (e->kind == CTXSAN_WASTE_WEAK ? 0.25 : 1);
}

/* ---- More facts ---------------------------------------------------------------------------- */

/* The row's value of a summed metric, or 0 if the analysis has none of that name. */
uint64_t ctxsan_count(const struct ctxsan_evidence *evidence, const char *metric);

/* What ctxsan_property recorded under this name, or "". */
const char *ctxsan_run_property(const struct ctxsan_evidence *evidence, const char *name);

/* Whether it was made by a function with `part` in its name. */
bool ctxsan_made_by(struct ctxsan_instruction instruction, const char *part);

struct ctxsan_context_facts {
  uint32_t caller;
  uint32_t user;       /* The innermost frame of its path that is not the standard library's. */
  uint32_t loop;       /* The innermost around it in its compiled function, or 0. */
  uint32_t function;   /* Equal for the contexts of one function. */
  uint32_t flags;      /* enum ctxsan_context_flags */
  const char *note;    /* The symbol that it calls, or the compiler's remark on a loop; or "". */
  bool is_in_library;  /* The standard one. */
  bool is_long_search; /* Of a loop: a search that usually takes many steps. */
};

struct ctxsan_context_facts ctxsan_facts_at(const struct ctxsan_evidence *evidence,
                                            uint32_t context);

/* The share of the run's time that would go with a context, on its path alone: an access with the
 * instructions that only feed it, a call with its callees, or a loop with all that runs in it. */
double ctxsan_time_share(const struct ctxsan_evidence *evidence, uint32_t context);

/* A time as a share of the run. */
double ctxsan_nanoseconds(const struct ctxsan_evidence *evidence, double nanoseconds);

/* The same for a wait that `time` leaves out, of so many cycles for each of the row's `metric`. The
 * run counts as longer by all such waits. */
double ctxsan_stall(const struct ctxsan_evidence *evidence, const char *metric, double cycles);

/* The share of the run that a loop of the source takes, from any caller and with its callees. */
double ctxsan_loop_share(const struct ctxsan_evidence *evidence, uint32_t loop);

struct ctxsan_object_info ctxsan_object_facts(const struct ctxsan_evidence *evidence,
                                              uint32_t object);

/* The object of the largest row at the earlier context, or 0. That takes a pass over all rows, so
 * it is also 0 for a row with less than a thousandth of the total. */
uint32_t ctxsan_earlier_object(const struct ctxsan_evidence *evidence);

/* One inside the user's function that the blamed context may be an argument of: the last whose call
 * begins before it on its line. It takes a pass over all contexts, so it is also 0 for a row with
 * less than a thousandth of the run. */
uint32_t ctxsan_receiver(const struct ctxsan_evidence *evidence);

/* The value that most of the waste at the row's context has, by ctxsan_tally. */
struct ctxsan_dominant {
  double share;      /* 0 if no value has most of it. */
  const char *text;  /* "0", "-1", "2.5", "0x7f00ab" */
  unsigned operand;  /* From 1; or 0 for the value that is stored or computed. */
  uint64_t operands; /* A bit for each that was tallied about as often as any. */
  bool is_zero, is_argument;
};

struct ctxsan_dominant ctxsan_dominant_value(const struct ctxsan_evidence *evidence);

/* ---- Sentences: their memory is the report's ----------------------------------------------- */

/* Like printf, with %s, %c, %d, %u, %x and %f. */
__attribute__((format(printf, 2, 3))) const char *ctxsan_say(const struct ctxsan_evidence *evidence,
                                                             const char *format, ...);

/* "app.c:6" */
const char *ctxsan_line(const struct ctxsan_evidence *evidence, uint32_t context);
/* The same; or the user's line, if the context is in the standard library. */
const char *ctxsan_user_line(const struct ctxsan_evidence *evidence, uint32_t context);

const char *ctxsan_function_name(const struct ctxsan_evidence *evidence, uint32_t context);

/* "`table`", "field `next` of the block allocated at app.c:3"; `otherwise` for no object. */
const char *ctxsan_object_name(const struct ctxsan_evidence *evidence, uint32_t object,
                               const char *otherwise);

static inline const char *ctxsan_its_object(const struct ctxsan_evidence *e,
                                            const char *otherwise) {
  return ctxsan_object_name(e, e->row.object, otherwise);
}

/* `advice`, and then what part of the site must stay and for which caller. `why` completes "Keep
 * the 12% that". */
const char *ctxsan_with_needed_part(const struct ctxsan_evidence *evidence, const char *advice,
                                    const char *why);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
