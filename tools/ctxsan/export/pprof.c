/* pprof.c: the protocol buffer of pprof's profile.proto, with a sample for each row. Its repeated
 * fields may come in any order, so each function and string is written when it is first used. */
#include "common/report/printer.h"
#include "common/support/escape.h"
#include "ctxsan/export/columns.h"
#include "ctxsan/export/gzip.h"
#include "lib/command/progress.h"

#include <string.h>

enum { VARINT = 0, SIZED = 2, LONGEST_NUMBER = 10, PROGRESS_STEP = 1 << 12 };

/* The fields of each message. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DEFAULT_SAMPLE_TYPE = 14 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, HAS_FUNCTIONS = 7, HAS_FILES, HAS_LINES, HAS_INLINED };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_LINE };

enum { THE_MAPPING = 1 };

enum label { THREAD, OBJECT, PARTNER, LABELS };

struct message {
  char *bytes;
  size_t size, capacity;
};

struct writer {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_printer printer;
  struct ctx_gzip *gzip;
  struct message sample, outer, inner, head; /* Reused. */
  uint64_t string_count;
  struct ctx_map strings, functions, locations, labels[LABELS]; /* To numbers in the output. */
  uint64_t label_keys[LABELS];
  uint32_t *location_of; /* For each context, once it is used. */
};

static char *extend(struct writer *w, struct message *m, size_t size) {
  if (m->size + size > m->capacity) {
    m->capacity = 2 * (m->size + size);
    char *larger = CTX_NEW(w->arena, char, m->capacity);
    m->bytes = m->size ? memcpy(larger, m->bytes, m->size) : larger;
  }
  return m->bytes + m->size;
}

static void put_number(struct writer *w, struct message *m, uint64_t value) {
  char *next = extend(w, m, LONGEST_NUMBER);
  for (; value >= 0x80; value >>= 7)
    *next++ = (char)(value | 0x80);
  *next++ = (char)value;
  m->size = (size_t)(next - m->bytes);
}

static void put_field(struct writer *w, struct message *m, unsigned field, uint64_t value) {
  put_number(w, m, field << 3 | VARINT);
  put_number(w, m, value);
}

/* Moves `part` into `m`. */
static void put_part(struct writer *w, struct message *m, unsigned field, struct message *part) {
  put_number(w, m, field << 3 | SIZED);
  put_number(w, m, part->size);
  if (part->size)
    memcpy(extend(w, m, part->size), part->bytes, part->size);
  m->size += part->size;
  part->size = 0;
}

static void send_head(struct writer *w) {
  ctx_gzip_write(w->gzip, w->head.bytes, w->head.size);
  w->head.size = 0;
}

static void send(struct writer *w, unsigned field, struct message *part) {
  put_part(w, &w->head, field, part);
  send_head(w);
}

static uint64_t new_string(struct writer *w, const char *text) {
  text = ctx_printable(w->arena, text); /* The format demands UTF-8. */
  send(w, STRING, &(struct message){.bytes = (char *)text, .size = strlen(text)});
  return w->string_count++;
}

static uint64_t string_id(struct writer *w, uint32_t string) {
  uint64_t *id = ctx_map_at(w->arena, &w->strings, string);
  if (!*id && string)
    *id = new_string(w, w->profile->strings[string]);
  return *id;
}

/* There, a function has the file of its lines. */
static uint64_t function_id(struct writer *w, uint32_t context) {
  const struct ctx_profile_context *c = &w->profile->contexts[context];
  const struct ctx_profile_function *f = &w->profile->functions[c->function];
  uint64_t *id = ctx_map_at(w->arena, &w->functions, ctx_pair(c->function, c->file));
  if (*id)
    return *id;
  *id = w->functions.count;
  put_field(w, &w->outer, FUNCTION_ID, *id);
  put_field(w, &w->outer, FUNCTION_NAME, new_string(w, ctx_frame_name(w->profile, context)));
  put_field(w, &w->outer, FUNCTION_FILE, string_id(w, c->file));
  put_field(w, &w->outer, FUNCTION_LINE, f->file == c->file ? f->line : 0);
  send(w, FUNCTION, &w->outer);
  return *id;
}

static uint32_t location_id(struct writer *w, uint32_t context) {
  if (w->location_of[context])
    return w->location_of[context];
  uint32_t function = (uint32_t)function_id(w, context), line = w->profile->contexts[context].line;
  uint64_t *id = ctx_map_at(w->arena, &w->locations, ctx_pair(function, line));
  if (!*id) {
    *id = w->locations.count;
    put_field(w, &w->outer, LOCATION_ID, *id);
    put_field(w, &w->outer, LOCATION_MAPPING, THE_MAPPING);
    put_field(w, &w->inner, LINE_FUNCTION, function);
    put_field(w, &w->inner, LINE_NUMBER, line);
    put_part(w, &w->outer, LOCATION_LINE, &w->inner);
    send(w, LOCATION, &w->outer);
  }
  return w->location_of[context] = (uint32_t)*id;
}

static const char *label_text(struct writer *w, enum label label, uint32_t value) {
  if (label == OBJECT)
    return ctx_object_text(&w->printer, value, true);
  if (label == THREAD)
    return value == CTX_THREAD_MANY ? "many" : ctx_arena_format(w->arena, "%u", value);
  return ctx_arena_format(w->arena, "%s %s", ctx_function_name(&w->printer, value),
                          ctx_short_place(&w->printer, value));
}

static void put_label(struct writer *w, enum label label, uint32_t value) {
  uint64_t *text =
      ctx_map_at(w->arena, &w->labels[label], label == PARTNER ? location_id(w, value) : value);
  if (!*text)
    *text = new_string(w, label_text(w, label, value));
  put_field(w, &w->outer, LABEL_KEY, w->label_keys[label]);
  put_field(w, &w->outer, LABEL_TEXT, *text);
  put_part(w, &w->sample, SAMPLE_LABEL, &w->outer);
}

static void send_sample(struct writer *w, const struct ctx_selection *s, uint32_t row,
                        const struct ctx_column *columns, uint32_t count) {
  bool has_value = false;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t value = columns[i].selection == s ? ctx_column_value(&columns[i], row) : 0;
    put_number(w, &w->outer, value < INT64_MAX ? value : INT64_MAX);
    has_value |= value != 0;
  }
  put_part(w, &w->sample, SAMPLE_VALUES, &w->outer);
  if (!has_value) {
    w->sample.size = 0;
    return;
  }
  struct ctx_charge charge = ctx_charge_of(s, row);
  uint32_t context = charge.context;
  do
    put_field(w, &w->sample, SAMPLE_LOCATIONS, location_id(w, context));
  while ((context = w->profile->contexts[context].parent));
  if (w->profile->threads > 1)
    put_label(w, THREAD, s->analysis->rows[row].thread);
  if (s->analysis->rows[row].object)
    put_label(w, OBJECT, s->analysis->rows[row].object);
  if (charge.partner)
    put_label(w, PARTNER, charge.partner);
  send(w, SAMPLE, &w->sample);
}

static void send_types(struct writer *w, const struct ctx_column *columns, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint64_t name = new_string(w, columns[i].label);
    const char *unit = w->profile->strings[columns[i].metric->unit];
    bool is_known = !strcmp(unit, "bytes") || !strcmp(unit, "nanoseconds");
    put_field(w, &w->outer, TYPE_NAME, name);
    put_field(w, &w->outer, TYPE_UNIT, new_string(w, is_known ? unit : "count"));
    send(w, SAMPLE_TYPE, &w->outer);
    if (!i)
      put_field(w, &w->head, DEFAULT_SAMPLE_TYPE, name);
  }
}

/* It tells pprof that there is nothing to look up in the program. */
static void send_mapping(struct writer *w) {
  put_field(w, &w->outer, MAPPING_ID, THE_MAPPING);
  if (w->profile->argument_count)
    put_field(w, &w->outer, MAPPING_FILE, string_id(w, w->profile->arguments[0]));
  for (unsigned field = HAS_FUNCTIONS; field <= HAS_INLINED; field++)
    put_field(w, &w->outer, field, true);
  send(w, MAPPING, &w->outer);
}

void ctx_export_pprof(struct ctx_export *e) {
  struct ctx_view *v = &e->view;
  struct writer w = {.arena = v->arena,
                     .profile = v->profile,
                     .gzip = ctx_gzip_begin(v->arena, v->out),
                     .location_of = CTX_NEW(v->arena, uint32_t, v->profile->context_count)};
  ctx_printer_init(&w.printer, v);
  new_string(&w, "");
  w.label_keys[THREAD] = new_string(&w, "thread");
  w.label_keys[OBJECT] = new_string(&w, "object");
  w.label_keys[PARTNER] = new_string(&w, v->options->earlier ? "later" : "earlier");
  uint32_t count;
  const struct ctx_column *columns = ctx_all_columns(e, &count);
  send_types(&w, columns, count);
  send_mapping(&w);
  for (const struct ctx_selection *s = v->selections; s < v->selections + v->selection_count; s++)
    for (uint32_t row = 0; row < s->analysis->row_count && !v->out->error; row++) {
      if (row % PROGRESS_STEP == 0)
        ctx_progress("writing rows", row, s->analysis->row_count);
      send_sample(&w, s, row, columns, count);
    }
  ctx_gzip_end(w.gzip);
}
