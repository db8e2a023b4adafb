/* addresses.c: times a window's loads on real memory, with and without a remedy. */
#include "ctxsan/dice/timing.h"

#include <string.h>
#include <sys/mman.h>

/* Addresses keep their low bits, which choose the set, as far as a huge page does. */
enum { SPAN_BITS = 21, MOST_SPANS = 512, LEAST_LOADS = 1 << 22 };
#define IS_PREFETCH 0x80000000u

struct streams {
  struct ctx_arena *arena;
  uint64_t line;
  struct ctx_map spans; /* From an address's high bits to their place in `memory`, plus one. */
  char *memory;
  struct stream {
    uint32_t *offsets;
    size_t count;
  } versions[2];
  unsigned repeats;
};

/* An offset for each line of each event; only their number, if there is nowhere to put them. */
static size_t translate(struct streams *streams, struct ctx_events events, uint32_t *offsets) {
  size_t count = 0;
  for (const struct ctx_event *e = events.at; e < events.at + events.count; e++)
    for (uint64_t done = 0; done < e->size; done += streams->line, count++) {
      uint64_t address = e->address + done;
      uint64_t *place = ctx_map_at(streams->arena, &streams->spans, address >> SPAN_BITS);
      *place = *place ? *place : streams->spans.count;
      if (offsets)
        offsets[count] = (uint32_t)((*place - 1) << SPAN_BITS | address % (1 << SPAN_BITS)) |
                         (e->kind == CTX_TRACE_PREFETCH ? IS_PREFETCH : 0);
    }
  return count;
}

/* Each load waits for the one before, as the model assumes. Memory holds only zeros. */
static bool run(void *data, unsigned version) {
  const struct streams *streams = data;
  const struct stream *stream = &streams->versions[version];
  const volatile unsigned char *memory = (unsigned char *)streams->memory;
  uint32_t zero = 0;
  for (unsigned repeat = 0; repeat < streams->repeats; repeat++)
    for (const uint32_t *at = stream->offsets; at < stream->offsets + stream->count; at++)
      if (*at & IS_PREFETCH)
        __builtin_prefetch(streams->memory + (*at & ~IS_PREFETCH));
      else
        zero = memory[*at + zero];
  return true;
}

static bool time_streams(struct streams *streams, uint32_t runs, struct ctx_timing *timing) {
  size_t span = (size_t)1 << SPAN_BITS, size = streams->spans.count * span;
  char *pages = mmap(NULL, size + span, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return false;
  streams->memory = pages + (-(uintptr_t)pages & (span - 1));
  madvise(streams->memory, size, MADV_HUGEPAGE);
  memset(streams->memory, 0, size); /* Untouched pages would all be one. */
  streams->repeats = (unsigned)(LEAST_LOADS / streams->versions[0].count + 1);
  ctx_time_contest((struct ctx_contest){.run = run, .data = streams}, runs, timing);
  munmap(pages, size + span);
  return true;
}

const char *ctx_time_addresses(struct ctx_dicer *dicer, struct ctx_hypothesis *hypothesis) {
  if (hypothesis->cause == CTX_CAUSE_BRANCH || hypothesis->cause == CTX_CAUSE_PORTS)
    return "";
  struct streams streams = {.arena = dicer->arena,
                            .line = ctx_trace_line_size(&dicer->survey.trace)};
  ctx_window_load(dicer->window, hypothesis->region, false);
  struct ctx_events versions[] = {dicer->window->events,
                                  ctx_remedy_apply(dicer->window, &hypothesis->remedy)};
  for (unsigned i = 0; i < 2; i++) {
    struct stream *stream = &streams.versions[i];
    stream->count = translate(&streams, versions[i], NULL);
    stream->offsets = CTX_NEW(dicer->arena, uint32_t, stream->count);
    translate(&streams, versions[i], stream->offsets);
  }
  bool is_timed = streams.spans.count <= MOST_SPANS && streams.versions[0].count &&
                  time_streams(&streams, dicer->options->runs, &hypothesis->timing);
  for (unsigned i = 0; i < 2; i++)
    ctx_arena_release(dicer->arena, streams.versions[i].offsets, streams.versions[i].count,
                      sizeof(uint32_t));
  ctx_map_free(dicer->arena, &streams.spans);
  return is_timed ? NULL : "Its addresses are spread over too much memory to be timed.";
}
