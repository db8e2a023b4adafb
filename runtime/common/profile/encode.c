/* encode.c: writes a profile. Each section is encoded twice, first only to learn its size, so the
 * file is never held in memory and the descriptor never seeks. */
#include "common/profile/file.h"

#include "common/profile/format.h"
#include "common/support/out.h"

#include <stdbool.h>
#include <string.h>

enum { BUFFER_SIZE = 64 << 10, LONGEST_NUMBER = 10 };

struct writer {
  bool measuring;
  uint64_t size; /* Of what was measured. */
  struct ctx_out out;
  struct ctx_checksum *checksum;
};

/* Returns room for a few bytes. Only this flushes, so that the checksum misses nothing. */
static char *reserve(struct writer *w, size_t size) {
  if (w->out.used + size > w->out.capacity) {
    ctx_checksum_add(w->checksum, w->out.buffer, w->out.used);
    ctx_out_flush(&w->out);
  }
  return w->out.buffer + w->out.used;
}

static void put_bytes(struct writer *w, const char *bytes, size_t size) {
  if (w->measuring) {
    w->size += size;
    return;
  }
  for (size_t i = 0; i < size; i++, w->out.used++)
    *reserve(w, 1) = bytes[i];
}

static void put_fixed(struct writer *w, uint64_t value, size_t size) {
  for (size_t i = 0; i < size; i++)
    put_bytes(w, &(char){(char)(value >> 8 * i)}, 1);
}

static void put(struct writer *w, uint64_t value) {
  if (w->measuring) {
    w->size += (unsigned)(70 - __builtin_clzll(value | 1)) / 7;
    return;
  }
  char *next = reserve(w, LONGEST_NUMBER);
  for (; value >= 0x80; value >>= 7)
    *next++ = (char)(value | 0x80);
  *next++ = (char)value;
  w->out.used = (size_t)(next - w->out.buffer);
}

static void put_delta(struct writer *w, uint32_t value, uint32_t from) {
  uint32_t difference = value - from;
  put(w, difference << 1 ^ -(difference >> 31));
}

/* For a context that is usually absent or near `from`. */
static void put_optional(struct writer *w, uint32_t value, uint32_t from) {
  put(w, !value ? 0 : value <= from ? 2ull * (from - value) + 1 : 2ull * (value - from));
}

static void put_strings(struct writer *w, const struct ctx_profile *p) {
  put(w, p->string_count - 1);
  for (uint32_t i = 1; i < p->string_count; i++)
    put_bytes(w, p->strings[i], strlen(p->strings[i]) + 1);
}

static void put_run(struct writer *w, const struct ctx_profile *p) {
  put(w, p->processes);
  put(w, p->threads);
  put(w, p->sample);
  put(w, p->argument_count);
  for (uint32_t i = 0; i < p->argument_count; i++)
    put(w, p->arguments[i]);
  put(w, p->property_count);
  for (uint32_t i = 0; i < p->property_count; i++) {
    put(w, p->properties[i].name);
    put(w, p->properties[i].value);
  }
}

static void put_functions(struct writer *w, const struct ctx_profile *p) {
  put(w, p->function_count - 1);
  for (uint32_t i = 1; i < p->function_count; i++) {
    const struct ctx_profile_function *f = &p->functions[i];
    put(w, f->name);
    put(w, f->file);
    put(w, f->line);
    put(w, f->module);
    put(w, f->flags);
  }
}

static void put_contexts(struct writer *w, const struct ctx_profile *p) {
  put(w, p->context_count - 1);
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *c = &p->contexts[i], *previous = c - 1;
    put_delta(w, c->parent, previous->parent);
    put_delta(w, c->function, previous->function);
    put_delta(w, c->file, previous->file);
    put_delta(w, c->line, previous->line);
    put(w, c->column);
    put(w, c->flags);
    put_optional(w, c->loop, i);
    put(w, c->note);
    put(w, c->instructions);
  }
  uint32_t end = p->context_count;
  while (end > 1 && !p->contexts[end - 1].access_time)
    end--;
  for (uint32_t i = 1; i < end; i++)
    put(w, p->contexts[i].access_time);
}

static void put_objects(struct writer *w, const struct ctx_profile *p) {
  put(w, p->object_count - 1);
  for (uint32_t i = 1; i < p->object_count; i++) {
    put(w, p->objects[i].kind);
    put(w, p->objects[i].name);
    put(w, p->objects[i].field);
    put(w, p->objects[i].allocated);
  }
  for (uint32_t i = 1; i < p->object_count; i++)
    put(w, p->objects[i].type);
}

static void put_sets(struct writer *w, const struct ctx_profile *p) {
  put(w, p->set_count - 1);
  for (uint32_t i = 1; i < p->set_count; i++) {
    put(w, p->sets[i].range_count);
    uint64_t end = 0;
    for (uint32_t j = 0; j < p->sets[i].range_count; j++) {
      struct ctx_profile_range range = p->ranges[p->sets[i].first_range + j];
      put(w, range.begin - end);
      put(w, range.end - range.begin);
      end = range.end;
    }
  }
}

static void put_metric(struct writer *w, const struct ctx_profile_metric *metric) {
  put(w, metric->name);
  put(w, metric->unit);
  put(w, metric->help);
  put(w, metric->combine);
  put(w, metric->flags);
  put(w, metric->numerator);
  put(w, metric->denominator);
}

static void put_rows(struct writer *w, const struct ctx_profile_analysis *a) {
  put(w, a->row_count);
  const uint64_t *value = a->values;
  struct ctx_profile_row previous = {0};
  for (uint32_t i = 0; i < a->row_count; previous = a->rows[i++]) {
    const struct ctx_profile_row *row = &a->rows[i];
    put_delta(w, row->thread, previous.thread);
    put_delta(w, row->context, previous.context);
    put_optional(w, row->earlier, row->context);
    put(w, row->object);
    put_optional(w, row->scope, row->context);
    put(w, row->flags);
    for (uint32_t j = 0; j < a->metric_count; j++)
      put(w, *value++);
  }
}

static void put_analyses(struct writer *w, const struct ctx_profile *p) {
  put(w, p->analysis_count);
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    const struct ctx_profile_analysis *a = &p->analyses[i];
    put(w, a->name);
    put(w, a->help);
    put(w, a->flags);
    put(w, a->metric_count);
    for (uint32_t j = 0; j < a->metric_count; j++)
      put_metric(w, &a->metrics[j]);
    put_rows(w, a);
  }
}

static void put_losses(struct writer *w, const struct ctx_profile *p) {
  put(w, p->loss_count);
  for (uint32_t i = 0; i < p->loss_count; i++) {
    put(w, p->losses[i].name);
    put(w, p->losses[i].advice);
    put(w, p->losses[i].count);
  }
}

static void put_blind_spots(struct writer *w, const struct ctx_profile *p) {
  put(w, p->blind_spot_count);
  for (uint32_t i = 0; i < p->blind_spot_count; i++) {
    put(w, p->blind_spots[i].name);
    put(w, p->blind_spots[i].calls);
  }
}

static void put_sources(struct writer *w, const struct ctx_profile *p) {
  put(w, p->source_count);
  struct ctx_profile_source previous = {0};
  for (uint32_t i = 0; i < p->source_count; previous = p->sources[i++]) {
    put_delta(w, p->sources[i].file, previous.file);
    put_delta(w, p->sources[i].line, previous.line);
    put(w, p->sources[i].fingerprint);
  }
}

static void put_spreads(struct writer *w, const struct ctx_profile *p) {
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    const struct ctx_profile_analysis *a = &p->analyses[i];
    put(w, a->spread_count);
    for (uint32_t j = 0; j < a->spread_count; j++) {
      const struct ctx_profile_spread *s = &a->spreads[j];
      put(w, s->grouping);
      put(w, s->metric);
      put(w, s->group.context);
      put_optional(w, s->group.earlier, s->group.context);
      put(w, s->group.object);
      put_optional(w, s->group.scope, s->group.context);
      put(w, s->group.flags);
      put(w, s->rank + 1);
      put(w, s->minimum);
      put(w, s->maximum);
      put(w, s->sum);
    }
  }
}

static void put_tallies(struct writer *w, const struct ctx_profile *p) {
  put(w, p->tally_count);
  struct ctx_profile_tally previous = {0};
  for (uint32_t i = 0; i < p->tally_count; previous = p->tallies[i++]) {
    const struct ctx_profile_tally *tally = &p->tallies[i];
    put_delta(w, tally->analysis, previous.analysis);
    put_delta(w, tally->context, previous.context);
    put(w, tally->operand);
    put(w, tally->lane);
    put(w, tally->size);
    put(w, tally->bits);
    put(w, tally->weight);
  }
}

static void put_advice(struct writer *w, const struct ctx_profile *p) {
  for (const struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    for (unsigned i = 0; a->flags & CTX_ANALYSIS_RECORDS_ADVICE && i < CTX_ADVISOR_WORDS; i++)
      put(w, a->words[i]);
  put(w, p->advice_count);
  for (uint32_t i = 0; i < p->advice_count; i++) {
    const struct ctx_profile_advice *advice = &p->advice[i];
    put(w, advice->analysis);
    put(w, advice->context);
    put_optional(w, advice->earlier, advice->context);
    put(w, advice->object);
    put_optional(w, advice->scope, advice->context);
    put(w, advice->kind);
    put(w, advice->text);
    put(w, advice->cautious_text);
    put(w, advice->waste);
    put(w, advice->gain);
  }
}

static void (*const put_section[CTX_SECTION_END])(struct writer *, const struct ctx_profile *) = {
    [CTX_SECTION_STRINGS] = put_strings,         [CTX_SECTION_RUN] = put_run,
    [CTX_SECTION_FUNCTIONS] = put_functions,     [CTX_SECTION_CONTEXTS] = put_contexts,
    [CTX_SECTION_OBJECTS] = put_objects,         [CTX_SECTION_SETS] = put_sets,
    [CTX_SECTION_ANALYSES] = put_analyses,       [CTX_SECTION_LOSSES] = put_losses,
    [CTX_SECTION_BLIND_SPOTS] = put_blind_spots, [CTX_SECTION_SOURCES] = put_sources,
    [CTX_SECTION_SPREADS] = put_spreads,         [CTX_SECTION_TALLIES] = put_tallies,
    [CTX_SECTION_ADVICE] = put_advice,
};

int ctx_profile_encode(struct ctx_arena *arena, const struct ctx_profile *profile, int fd) {
  struct writer w = {.measuring = true,
                     .out = ctx_out_to(fd, CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE),
                     .checksum = ctx_checksum_new(arena)};
  uint64_t sizes[CTX_SECTION_END];
  for (unsigned tag = CTX_SECTION_STRINGS; tag < CTX_SECTION_END; tag++) {
    uint64_t before = w.size;
    put_section[tag](&w, profile);
    sizes[tag] = w.size - before;
    put(&w, tag);
    put(&w, sizes[tag]);
  }

  w.measuring = false;
  put_bytes(&w, CTX_FILE_MAGIC, CTX_FILE_VERSION_OFFSET);
  put_fixed(&w, CTX_FILE_VERSION, sizeof(uint32_t));
  put_fixed(&w, CTX_FILE_HEADER_SIZE + w.size + CTX_FILE_CHECKSUM_SIZE, sizeof(uint64_t));
  for (unsigned tag = CTX_SECTION_STRINGS; tag < CTX_SECTION_END; tag++) {
    put(&w, tag);
    put(&w, sizes[tag]);
    put_section[tag](&w, profile);
  }
  reserve(&w, BUFFER_SIZE);
  put_fixed(&w, w.checksum->value, CTX_FILE_CHECKSUM_SIZE);
  return ctx_out_flush(&w.out);
}
