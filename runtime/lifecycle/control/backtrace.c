/* backtrace.c: each thread's place in its tree. No thread is stopped or signalled: its call
 * word says where it is, and the frames that the word leads to never move. */
#include "lifecycle/control/control.h"

#include "common/report/names.h"
#include "common/support/escape.h"
#include "common/support/sort.h"
#include "core/base/lock.h"
#include "core/paths/paths.h"
#include "lifecycle/output/output.h"
#include "platform/peek.h"

struct place {
  uint32_t number, context;
  int32_t id;
};

struct backtrace {
  struct ctx_builder builder;
  struct place *places;
  uint32_t count;
};

static struct ctx_arena arena; /* Only one thread comes here. */

static void find_places(struct backtrace *trace) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    /* A thread's variables go with it, so the word is good only if it is still there afterwards. */
    uint64_t word = 0;
    int32_t id = CTX_LOAD(thread->id);
    if (id > 0 && ctx_peek(&word, thread->call_word, sizeof word) && !ctx_thread_has_gone(thread))
      *CTX_PUSH(&arena, trace->places, trace->count) =
          (struct place){thread->number == CTX_THREAD_MANY ? thread->serial : thread->number,
                         ctx_call_handle(word), id};
  }
  /* The paths know only the frames that were made before them. */
  struct ctx_paths paths;
  ctx_builder_init(&trace->builder, &arena);
  ctx_paths_init(&paths, &trace->builder);
  for (struct place *place = trace->places; place < trace->places + trace->count; place++)
    place->context = place->context ? ctx_paths_site(&paths, place->context) : 0;
}

static int by_number(const void *a, const void *b, void *unused) {
  (void)unused;
  return CTX_ORDER(((const struct place *)a)->number, ((const struct place *)b)->number);
}

static void print_path(struct ctx_out *out, const struct ctx_profile *p, uint32_t context) {
  if (!context)
    ctx_out_string(out, "  in no instrumented function\n");
  for (unsigned depth = 0; context; context = p->contexts[context].parent) {
    const struct ctx_profile_context *c = &p->contexts[context];
    const struct ctx_profile_function *f = &p->functions[c->function];
    ctx_out_format(out, "  #%u %s", depth,
                   ctx_printable(&arena, ctx_short_name(&arena, p->strings[f->name])));
    if (c->file)
      ctx_out_format(out, " %s:%u", ctx_printable(&arena, p->strings[c->file]), c->line);
    else if (f->module)
      ctx_out_format(out, " (%s)", ctx_printable(&arena, p->strings[f->module]));
    if (!depth++ && c->note)
      ctx_out_format(out, " (last called %s)", ctx_printable(&arena, p->strings[c->note]));
    ctx_out_char(out, '\n');
  }
}

static void trace_locked(void *trace) {
  ctx_lock();
  if (_setjmp(arena.exhausted))
    ((struct backtrace *)trace)->count = 0;
  else
    find_places(trace);
  ctx_unlock();
}

static bool print_all(struct ctx_out *out, struct backtrace *trace) {
  if (!trace->count || _setjmp(arena.exhausted))
    return false;
  ctx_sort(trace->places, trace->count, sizeof *trace->places, by_number, NULL);
  for (const struct place *place = trace->places; place < trace->places + trace->count; place++) {
    ctx_out_format(out, "thread %u (tid %d)\n", place->number, place->id);
    print_path(out, &trace->builder.profile, place->context);
  }
  return true;
}

bool ctx_control_backtrace(struct ctx_out *out) {
  struct backtrace trace = {0};
  ctx_output_with_symbols(trace_locked, &trace);
  bool is_done = print_all(out, &trace);
  if (!is_done)
    ctx_out_string(out, "It is ending, or has no memory left, or no thread in instrumented code\n");
  ctx_arena_free(&arena);
  return is_done;
}
