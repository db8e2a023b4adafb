#include "reader/reader.h"

#include "lib/profile/read.h"

#include <stdio.h>
#include <stdlib.h>

static const char no_memory[] = "Not enough memory to read it";

static const char *read_into(struct ctxsan_profile *profile, const char *path) {
  if (_setjmp(profile->arena.exhausted))
    return no_memory;
  return ctx_profile_read(&profile->arena, path, &profile->tables);
}

struct ctxsan_profile *ctxsan_profile_open(const char *path, char *error, size_t error_size) {
  struct ctxsan_profile *profile = calloc(1, sizeof *profile);
  const char *cause = profile ? read_into(profile, path) : no_memory;
  if (!cause)
    return profile;
  snprintf(error, error_size, "%s", cause);
  ctxsan_profile_close(profile);
  return NULL;
}

void ctxsan_profile_close(struct ctxsan_profile *profile) {
  if (profile)
    ctx_arena_free(&profile->arena);
  free(profile);
}

uint32_t ctxsan_profile_processes(const struct ctxsan_profile *p) { return p->tables.processes; }
uint32_t ctxsan_profile_threads(const struct ctxsan_profile *p) { return p->tables.threads; }
uint32_t ctxsan_profile_sample(const struct ctxsan_profile *p) { return p->tables.sample; }

const char *ctxsan_profile_property(const struct ctxsan_profile *p, const char *name) {
  const char *value = ctx_profile_property(&p->tables, name);
  return *value ? value : NULL;
}

const char *ctxsan_profile_argument(const struct ctxsan_profile *p, size_t index) {
  return index < p->tables.argument_count ? p->tables.strings[p->tables.arguments[index]] : NULL;
}

const char *ctxsan_profile_analysis(const struct ctxsan_profile *p, size_t index) {
  for (uint32_t i = 0; i < p->tables.analysis_count; i++)
    if (!(p->tables.analyses[i].flags & CTX_ANALYSIS_QUIET) && !index--)
      return p->tables.strings[p->tables.analyses[i].name];
  return NULL;
}

const char *ctxsan_profile_loss(const struct ctxsan_profile *p, size_t index, uint64_t *count) {
  if (index >= p->tables.loss_count)
    return NULL;
  if (count)
    *count = p->tables.losses[index].count;
  return p->tables.strings[p->tables.losses[index].name];
}

/* Entry 0 of each table is all zero, and so stands in for one that is out of range. */
static const struct ctx_profile_context *frame(const struct ctxsan_profile *p, uint32_t context) {
  return &p->tables.contexts[context < p->tables.context_count ? context : 0];
}

static const struct ctx_profile_object *object_at(const struct ctxsan_profile *p, uint32_t object) {
  return &p->tables.objects[object < p->tables.object_count ? object : 0];
}

uint32_t ctxsan_profile_contexts(const struct ctxsan_profile *p) {
  return p->tables.context_count - 1;
}

uint32_t ctxsan_profile_caller(const struct ctxsan_profile *p, uint32_t context) {
  return frame(p, context)->parent;
}

const char *ctxsan_profile_function(const struct ctxsan_profile *p, uint32_t context) {
  return p->tables.strings[p->tables.functions[frame(p, context)->function].name];
}

const char *ctxsan_profile_file(const struct ctxsan_profile *p, uint32_t context) {
  return p->tables.strings[frame(p, context)->file];
}

const char *ctxsan_profile_module(const struct ctxsan_profile *p, uint32_t context) {
  return p->tables.strings[p->tables.functions[frame(p, context)->function].module];
}

uint32_t ctxsan_profile_line(const struct ctxsan_profile *p, uint32_t context) {
  return frame(p, context)->line;
}

uint32_t ctxsan_profile_column(const struct ctxsan_profile *p, uint32_t context) {
  return frame(p, context)->column;
}

enum ctxsan_object_kind ctxsan_profile_object_kind(const struct ctxsan_profile *p,
                                                   uint32_t object) {
  return object_at(p, object)->kind;
}

const char *ctxsan_profile_object_name(const struct ctxsan_profile *p, uint32_t object) {
  return p->tables.strings[object_at(p, object)->name];
}

const char *ctxsan_profile_object_field(const struct ctxsan_profile *p, uint32_t object) {
  return p->tables.strings[object_at(p, object)->field];
}

uint32_t ctxsan_profile_object_origin(const struct ctxsan_profile *p, uint32_t object) {
  return object_at(p, object)->allocated;
}
