/* profile.h: reads CtxSan's profiles. Link with -lctxsan-profile.
 *
 * Functions and enumerators may be added, and none will change. An index that is out of range gives
 * 0, null, or "" for a name of a context or an object. Strings live as long as their profile, and
 * hold any bytes but NUL. An open profile never changes, so threads may share it. */
#ifndef CTXSAN_PROFILE_H
#define CTXSAN_PROFILE_H

#include "kinds.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A profile ---- */

struct ctxsan_profile;

/* On failure it returns null, and writes the cause to `error`, as snprintf would. */
struct ctxsan_profile *ctxsan_profile_open(const char *path, char *error, size_t error_size);
/* Free its tables first. Null is allowed. */
void ctxsan_profile_close(struct ctxsan_profile *profile);

uint32_t ctxsan_profile_processes(const struct ctxsan_profile *profile);
uint32_t ctxsan_profile_threads(const struct ctxsan_profile *profile);
uint32_t ctxsan_profile_sample(const struct ctxsan_profile *profile);
/* A fact about the run, such as "pid" or "host"; or null. */
const char *ctxsan_profile_property(const struct ctxsan_profile *profile, const char *name);

/* Each of these lists counts from 0, and ends with null. */
const char *ctxsan_profile_argument(const struct ctxsan_profile *profile, size_t index);
/* Those that `ctxsan report` shows. One that it leaves out for finding nothing still has a table.
 */
const char *ctxsan_profile_analysis(const struct ctxsan_profile *profile, size_t index);
/* Something that was dropped or merged at a limit. An exact profile has none. */
const char *ctxsan_profile_loss(const struct ctxsan_profile *profile, size_t index,
                                uint64_t *count);

/* ---- Contexts ----
 * A context is one frame, and through its callers a whole path. They are numbered from 1 to the
 * count, each after its caller, and 0 is none. */

uint32_t ctxsan_profile_contexts(const struct ctxsan_profile *profile);
uint32_t ctxsan_profile_caller(const struct ctxsan_profile *profile, uint32_t context);
/* These three are "" if they are not known. A function's name is demangled. */
const char *ctxsan_profile_function(const struct ctxsan_profile *profile, uint32_t context);
const char *ctxsan_profile_file(const struct ctxsan_profile *profile, uint32_t context);
const char *ctxsan_profile_module(const struct ctxsan_profile *profile, uint32_t context);
uint32_t ctxsan_profile_line(const struct ctxsan_profile *profile, uint32_t context);
uint32_t ctxsan_profile_column(const struct ctxsan_profile *profile, uint32_t context);

/* ---- Objects ----
 * Rows name them by number, and 0 is none. */

enum ctxsan_object_kind ctxsan_profile_object_kind(const struct ctxsan_profile *profile,
                                                   uint32_t object);
const char *ctxsan_profile_object_name(const struct ctxsan_profile *profile, uint32_t object);
const char *ctxsan_profile_object_field(const struct ctxsan_profile *profile, uint32_t object);
/* The context that allocated it. */
uint32_t ctxsan_profile_object_origin(const struct ctxsan_profile *profile, uint32_t object);

/* ---- Tables ----
 * The rows of one analysis, largest first, as `ctxsan report --all` has them. */

struct ctxsan_table;

enum ctxsan_table_by {
  CTXSAN_BY_CONTEXT,
  CTXSAN_BY_LINE,
  CTXSAN_BY_FUNCTION,
  CTXSAN_BY_FILE,
  CTXSAN_BY_MODULE,
  CTXSAN_BY_OBJECT,
  CTXSAN_BY_FIELD,
};

enum ctxsan_table_flags {
  CTXSAN_TABLE_INCLUSIVE = 1, /* --inclusive */
  CTXSAN_TABLE_EARLIER = 2,   /* --earlier */
  CTXSAN_TABLE_NO_FOLD = 4,   /* --no-fold */
};

#define CTXSAN_ALL_THREADS (-1)

/* On failure it returns null and sets errno: ENOENT if the profile has no such analysis, EINVAL for
 * a grouping or a flag that is not known, or ENOMEM. */
struct ctxsan_table *ctxsan_table_new(const struct ctxsan_profile *profile, const char *analysis,
                                      enum ctxsan_table_by by, unsigned flags, int64_t thread);
void ctxsan_table_free(struct ctxsan_table *table);

/* The metrics' names count from 0, and end with null. */
const char *ctxsan_table_metric(const struct ctxsan_table *table, size_t metric);
const char *ctxsan_table_unit(const struct ctxsan_table *table, size_t metric);
enum ctxsan_combine ctxsan_table_combine(const struct ctxsan_table *table, size_t metric);
/* The metric of that name, or with null the one that orders the rows; SIZE_MAX if there is none. */
size_t ctxsan_table_find_metric(const struct ctxsan_table *table, const char *name);

size_t ctxsan_table_rows(const struct ctxsan_table *table);

/* In place of a row, for the next two functions: the whole run. */
#define CTXSAN_TOTAL SIZE_MAX

/* A sum, a maximum, or the size of a union. A ratio is 0 here, and is had as a real number. */
uint64_t ctxsan_table_value(const struct ctxsan_table *table, size_t row, size_t metric);
double ctxsan_table_real(const struct ctxsan_table *table, size_t row, size_t metric);

/* A row's access, or in a table by line, function, file or module one context of that group. */
uint32_t ctxsan_table_context(const struct ctxsan_table *table, size_t row);
/* The contexts of its earlier partner, and of the loop that carries the pair. */
uint32_t ctxsan_table_earlier(const struct ctxsan_table *table, size_t row);
uint32_t ctxsan_table_scope(const struct ctxsan_table *table, size_t row);
uint32_t ctxsan_table_object(const struct ctxsan_table *table, size_t row);

#ifdef __cplusplus
}
#endif

#endif
