/* decode.c: reads a profile's sections, and trusts none of them.
 *
 * The first fault sticks, and from then on every number reads as 0, which is a valid index and an
 * empty count. A count is checked against the bytes left before anything is allocated for it, so
 * memory stays proportional to the size of the file. */
#include "common/profile/format.h"
#include "lib/profile/read.h"

#include "common/support/out.h"

#include <stdbool.h>
#include <string.h>

struct reader {
  const unsigned char *next, *end;
  const char *fault;
  struct ctx_arena *arena;
  struct ctx_profile *profile;
};

static uint32_t fail(struct reader *r, const char *fault) {
  if (!r->fault)
    r->fault = fault;
  r->next = r->end;
  return 0;
}

__attribute__((noinline)) static uint64_t get_long(struct reader *r) {
  uint64_t value = 0;
  for (int shift = 0; r->next < r->end; shift += 7) {
    uint64_t byte = *r->next++;
    if (shift == 63 && byte > 1)
      return fail(r, "a number is too large");
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
  return fail(r, "it ends early");
}

static inline uint64_t get(struct reader *r) {
  return r->next < r->end && *r->next < 0x80 ? *r->next++ : get_long(r);
}

static uint32_t below(struct reader *r, uint64_t value, uint64_t limit) {
  return value < limit ? (uint32_t)value : fail(r, "a number is out of range");
}

static uint32_t get_below(struct reader *r, uint64_t limit) { return below(r, get(r), limit); }
static uint32_t get_u32(struct reader *r) { return get_below(r, 1ull << 32); }
static uint32_t get_string(struct reader *r) { return get_below(r, r->profile->string_count); }

static uint32_t get_delta(struct reader *r, uint32_t from) {
  uint32_t zigzag = get_u32(r);
  return from + (zigzag >> 1 ^ -(zigzag & 1));
}

static uint32_t get_optional(struct reader *r, uint32_t from) {
  uint64_t code = get(r);
  return code ? below(r, code & 1 ? from - code / 2 : from + code / 2, r->profile->context_count)
              : 0;
}

/* The length of a list whose entries each hold that many numbers. */
static uint32_t get_count(struct reader *r, size_t numbers) {
  uint32_t count = get_below(r, UINT32_MAX);
  return count <= (size_t)(r->end - r->next) / numbers ? count : fail(r, "it ends early");
}

static uint32_t get_kind_count(struct reader *r) {
  uint64_t count = get(r);
  return count <= CTX_FILE_MAX_KINDS
             ? (uint32_t)count
             : fail(r, ctx_arena_format(r->arena, "a list is longer than the limit of %d",
                                        CTX_FILE_MAX_KINDS));
}

static void get_strings(struct reader *r, struct ctx_profile *p) {
  p->string_count = get_count(r, 1) + 1;
  p->strings = CTX_NEW(r->arena, const char *, p->string_count);
  size_t size = (size_t)(r->end - r->next), at = 0;
  const char *text = ctx_arena_string(r->arena, (const char *)r->next, size);
  p->strings[0] = "";
  for (uint32_t i = 1; i < p->string_count && at <= size; i++) {
    p->strings[i] = text + at;
    at += strlen(text + at) + 1;
  }
  if (at > size)
    fail(r, "it ends early");
}

static void get_run(struct reader *r, struct ctx_profile *p) {
  p->processes = get_u32(r);
  p->threads = get_u32(r);
  p->sample = get_u32(r);
  p->argument_count = get_count(r, 1);
  p->arguments = CTX_NEW(r->arena, uint32_t, p->argument_count);
  for (uint32_t i = 0; i < p->argument_count; i++)
    p->arguments[i] = get_string(r);
  p->property_count = get_count(r, 2);
  p->properties = CTX_NEW(r->arena, struct ctx_profile_property, p->property_count);
  for (uint32_t i = 0; i < p->property_count; i++) {
    p->properties[i].name = get_string(r);
    p->properties[i].value = get_string(r);
  }
}

static void get_functions(struct reader *r, struct ctx_profile *p) {
  p->function_count = get_count(r, 5) + 1;
  p->functions = CTX_NEW(r->arena, struct ctx_profile_function, p->function_count);
  for (uint32_t i = 1; i < p->function_count; i++) {
    struct ctx_profile_function *f = &p->functions[i];
    f->name = get_string(r);
    f->file = get_string(r);
    f->line = get_u32(r);
    f->module = get_string(r);
    f->flags = get_u32(r);
  }
}

static void check_loop(struct reader *r, uint32_t loop) {
  if (loop && !(r->profile->contexts[loop].flags & CTXSAN_CONTEXT_LOOP))
    fail(r, "a context is used as a loop, and is not one");
}

static void check_depth(struct reader *r, const struct ctx_profile *p) {
  if (p->context_count <= CTX_FILE_MAX_DEPTH)
    return;
  uint32_t *depths = CTX_NEW(r->arena, uint32_t, p->context_count);
  for (uint32_t i = 1; i < p->context_count && !r->fault; i++)
    if ((depths[i] = depths[p->contexts[i].parent] + 1) > CTX_FILE_MAX_DEPTH)
      fail(r, ctx_arena_format(r->arena, "a path is deeper than the limit of %d frames",
                               CTX_FILE_MAX_DEPTH));
  ctx_arena_release(r->arena, depths, p->context_count, sizeof *depths);
}

static void get_contexts(struct reader *r, struct ctx_profile *p) {
  p->context_count = get_count(r, 9) + 1;
  p->contexts = CTX_NEW_DENSE(r->arena, struct ctx_profile_context, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++) {
    struct ctx_profile_context *c = &p->contexts[i], *previous = c - 1;
    c->parent = below(r, get_delta(r, previous->parent), i);
    c->function = below(r, get_delta(r, previous->function), p->function_count);
    c->file = below(r, get_delta(r, previous->file), p->string_count);
    c->line = get_delta(r, previous->line);
    c->column = get_u32(r);
    c->flags = get_u32(r);
    c->loop = get_optional(r, i);
    c->note = get_string(r);
    c->instructions = get(r);
    if (c->flags & CTXSAN_CONTEXT_LOOP && c->loop >= i)
      fail(r, "a loop comes before the loop around it");
  }
  for (uint32_t i = 1; i < p->context_count && r->next < r->end; i++)
    p->contexts[i].access_time = get(r);
  for (uint32_t i = 1; i < p->context_count; i++)
    check_loop(r, p->contexts[i].loop);
  check_depth(r, p);
}

static void get_objects(struct reader *r, struct ctx_profile *p) {
  p->object_count = get_count(r, 4) + 1;
  p->objects = CTX_NEW(r->arena, struct ctx_profile_object, p->object_count);
  for (uint32_t i = 1; i < p->object_count; i++) {
    p->objects[i].kind = get_below(r, CTXSAN_OBJECT_CUSTOM + 1);
    p->objects[i].name = get_string(r);
    p->objects[i].field = get_string(r);
    p->objects[i].allocated = get_below(r, p->context_count);
  }
  for (uint32_t i = 1; i < p->object_count && r->next < r->end; i++)
    p->objects[i].type = get_string(r);
}

static void get_sets(struct reader *r, struct ctx_profile *p) {
  p->set_count = get_count(r, 1) + 1;
  p->sets = CTX_NEW(r->arena, struct ctx_profile_set, p->set_count);
  for (uint32_t i = 1; i < p->set_count; i++) {
    p->sets[i] = (struct ctx_profile_set){p->range_count, get_count(r, 2)};
    uint64_t end = 0;
    for (uint32_t j = 0; j < p->sets[i].range_count; j++) {
      struct ctx_profile_range *range = CTX_PUSH(r->arena, p->ranges, p->range_count);
      if (__builtin_add_overflow(end, get(r), &range->begin) ||
          __builtin_add_overflow(range->begin, get(r), &range->end))
        fail(r, "a range passes the last address");
      end = range->end;
    }
  }
}

static void get_metrics(struct reader *r, struct ctx_profile_analysis *a) {
  a->metric_count = get_kind_count(r);
  if (!a->metric_count)
    fail(r, "an analysis has no metrics");
  a->metrics = CTX_NEW(r->arena, struct ctx_profile_metric, a->metric_count);
  for (uint32_t i = 0; i < a->metric_count; i++) {
    struct ctx_profile_metric *metric = &a->metrics[i];
    metric->name = get_string(r);
    metric->unit = get_string(r);
    metric->help = get_string(r);
    metric->combine = get_below(r, CTXSAN_UNION + 1);
    metric->flags = get_u32(r);
    metric->numerator = get_below(r, a->metric_count);
    metric->denominator = get_below(r, a->metric_count);
  }
}

static void get_rows(struct reader *r, struct ctx_profile_analysis *a) {
  const struct ctx_profile *p = r->profile;
  a->row_count = get_count(r, 6 + a->metric_count);
  a->rows = CTX_NEW_DENSE(r->arena, struct ctx_profile_row, a->row_count);
  uint64_t *value = a->values =
      CTX_NEW_DENSE(r->arena, uint64_t, (size_t)a->row_count * a->metric_count);
  uint32_t thread = 0, context = 0;
  for (uint32_t i = 0; i < a->row_count; i++) {
    struct ctx_profile_row *row = &a->rows[i];
    row->thread = thread = get_delta(r, thread);
    row->context = context = below(r, get_delta(r, context), p->context_count);
    row->earlier = get_optional(r, row->context);
    row->object = get_below(r, p->object_count);
    row->scope = get_optional(r, row->context);
    row->flags = get_u32(r);
    check_loop(r, row->scope);
    for (uint32_t j = 0; j < a->metric_count; j++)
      *value++ = a->metrics[j].combine == CTXSAN_UNION ? get_below(r, p->set_count) : get(r);
  }
}

static void get_analyses(struct reader *r, struct ctx_profile *p) {
  p->analysis_count = get_kind_count(r);
  p->analyses = CTX_NEW(r->arena, struct ctx_profile_analysis, p->analysis_count);
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    struct ctx_profile_analysis *a = &p->analyses[i];
    a->name = get_string(r);
    a->help = get_string(r);
    a->flags = get_u32(r);
    get_metrics(r, a);
    get_rows(r, a);
  }
}

static void get_losses(struct reader *r, struct ctx_profile *p) {
  p->loss_count = get_kind_count(r);
  p->losses = CTX_NEW(r->arena, struct ctx_profile_loss, p->loss_count);
  for (uint32_t i = 0; i < p->loss_count; i++) {
    p->losses[i].name = get_string(r);
    p->losses[i].advice = get_string(r);
    p->losses[i].count = get(r);
  }
}

static void get_blind_spots(struct reader *r, struct ctx_profile *p) {
  p->blind_spot_count = get_count(r, 2);
  p->blind_spots = CTX_NEW(r->arena, struct ctx_profile_blind_spot, p->blind_spot_count);
  for (uint32_t i = 0; i < p->blind_spot_count; i++) {
    p->blind_spots[i].name = get_string(r);
    p->blind_spots[i].calls = get(r);
  }
}

static void get_sources(struct reader *r, struct ctx_profile *p) {
  p->source_count = get_count(r, 3);
  p->sources = CTX_NEW(r->arena, struct ctx_profile_source, p->source_count);
  struct ctx_profile_source previous = {0};
  for (uint32_t i = 0; i < p->source_count; previous = p->sources[i++]) {
    p->sources[i].file = below(r, get_delta(r, previous.file), p->string_count);
    p->sources[i].line = get_delta(r, previous.line);
    p->sources[i].fingerprint = get_u32(r);
  }
}

static void get_spreads(struct reader *r, struct ctx_profile *p) {
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    struct ctx_profile_analysis *a = &p->analyses[i];
    a->spread_count = get_count(r, 11);
    a->spreads = CTX_NEW(r->arena, struct ctx_profile_spread, a->spread_count);
    for (struct ctx_profile_spread *s = a->spreads; s < a->spreads + a->spread_count; s++) {
      s->grouping = get_u32(r);
      s->metric = get_below(r, a->metric_count);
      s->group.context = get_below(r, p->context_count);
      s->group.earlier = get_optional(r, s->group.context);
      s->group.object = get_below(r, p->object_count);
      s->group.scope = get_optional(r, s->group.context);
      s->group.flags = get_u32(r);
      s->rank = get_u32(r) - 1;
      s->minimum = get(r);
      s->maximum = get(r);
      s->sum = get(r);
    }
  }
}

static void get_tallies(struct reader *r, struct ctx_profile *p) {
  p->tally_count = get_count(r, 7);
  p->tallies = CTX_NEW(r->arena, struct ctx_profile_tally, p->tally_count);
  struct ctx_profile_tally previous = {0};
  for (uint32_t i = 0; i < p->tally_count; previous = p->tallies[i++]) {
    struct ctx_profile_tally *tally = &p->tallies[i];
    tally->analysis = below(r, get_delta(r, previous.analysis), p->string_count);
    tally->context = below(r, get_delta(r, previous.context), p->context_count);
    tally->operand = get_below(r, UINT8_MAX + 1);
    tally->lane = get_below(r, UINT8_MAX + 1);
    tally->size = get_below(r, sizeof tally->bits + 1);
    tally->bits = get(r);
    tally->weight = get(r);
    if (ctx_tally_place(tally) < ctx_tally_place(&previous))
      fail(r, "it is out of order");
  }
}

static void get_advice(struct reader *r, struct ctx_profile *p) {
  for (struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    for (unsigned i = 0; a->flags & CTX_ANALYSIS_RECORDS_ADVICE && i < CTX_ADVISOR_WORDS; i++)
      a->words[i] = get_string(r);
  p->advice_count = get_count(r, 10);
  p->advice = CTX_NEW(r->arena, struct ctx_profile_advice, p->advice_count);
  for (uint32_t i = 0; i < p->advice_count; i++) {
    struct ctx_profile_advice *advice = &p->advice[i];
    advice->analysis = get_string(r);
    advice->context = get_below(r, p->context_count);
    advice->earlier = get_optional(r, advice->context);
    advice->object = get_below(r, p->object_count);
    advice->scope = get_optional(r, advice->context);
    advice->kind = get_u32(r);
    advice->text = get_string(r);
    advice->cautious_text = get_string(r);
    advice->waste = get(r);
    advice->gain = get(r);
  }
}

static const struct {
  const char *name;
  void (*get)(struct reader *, struct ctx_profile *);
} sections[CTX_SECTION_END] = {
    [CTX_SECTION_STRINGS] = {"strings", get_strings},
    [CTX_SECTION_RUN] = {"run", get_run},
    [CTX_SECTION_FUNCTIONS] = {"functions", get_functions},
    [CTX_SECTION_CONTEXTS] = {"contexts", get_contexts},
    [CTX_SECTION_OBJECTS] = {"objects", get_objects},
    [CTX_SECTION_SETS] = {"sets", get_sets},
    [CTX_SECTION_ANALYSES] = {"analyses", get_analyses},
    [CTX_SECTION_LOSSES] = {"losses", get_losses},
    [CTX_SECTION_BLIND_SPOTS] = {"blind spots", get_blind_spots},
    [CTX_SECTION_SOURCES] = {"sources", get_sources},
    [CTX_SECTION_SPREADS] = {"spreads", get_spreads},
    [CTX_SECTION_TALLIES] = {"tallies", get_tallies},
    [CTX_SECTION_ADVICE] = {"advice", get_advice},
};

static const char *get_sections(struct reader *file) {
  uint64_t expected = CTX_SECTION_STRINGS;
  while (file->next < file->end) {
    uint64_t tag = get(file);
    uint32_t size = get_count(file, 1);
    bool in_order = expected < CTX_SECTION_FIRST_OPTIONAL ? tag == expected : tag >= expected;
    if (file->fault || (tag < CTX_SECTION_END && !in_order))
      return "Corrupt profile: its list of sections is broken";
    struct reader section = *file;
    section.end = file->next += size;
    if (tag >= CTX_SECTION_END)
      continue;
    expected = tag + 1;
    sections[tag].get(&section, file->profile);
    if (section.fault)
      return ctx_arena_format(file->arena, "Corrupt profile: in the %s section, %s",
                              sections[tag].name, section.fault);
  }
  return expected >= CTX_SECTION_FIRST_OPTIONAL
             ? NULL
             : ctx_arena_format(file->arena, "Corrupt profile: the %s section is missing",
                                sections[expected].name);
}

const char *ctx_sections_decode(struct ctx_arena *arena, const unsigned char *bytes, size_t size,
                                struct ctx_profile *profile) {
  *profile = (struct ctx_profile){0};
  return get_sections(&(struct reader){bytes, bytes + size, NULL, arena, profile});
}
