#include "ctxsan/dice/survey.h"

#include "ctxsan/dice/distinct.h"

enum { SMALLEST_CHUNK = 256 };

struct pass {
  struct ctx_survey *survey;
  struct ctx_distinct *distinct;
  uint64_t *earlier; /* By context: its accesses in the chunks before this one. */
  uint32_t wanted;   /* The number of chunks. */
  uint64_t left;     /* The accesses that this chunk still takes. */
  struct ctx_chunk chunk;
};

static void find_regions(struct ctx_survey *survey) {
  const struct ctx_tree *tree = survey->tree;
  const struct ctx_profile *profile = tree->profile;
  struct ctx_map numbers = {0};
  survey->region_of = CTX_NEW(tree->arena, uint32_t, profile->context_count);
  CTX_PUSH(tree->arena, survey->regions, survey->region_count);
  for (uint32_t i = 1; i < profile->context_count; i++) {
    uint32_t parent = profile->contexts[i].parent;
    bool is_own = profile->contexts[i].flags & CTXSAN_CONTEXT_LOOP || *ctx_tree_callee(tree, i);
    uint32_t context = is_own ? i : tree->around[i] ? tree->around[i] : parent ? parent : i;
    uint64_t *number = ctx_map_at(tree->arena, &numbers, context);
    if (!*number) {
      *number = survey->region_count;
      CTX_PUSH(tree->arena, survey->regions, survey->region_count)->context = context;
    }
    survey->region_of[i] = (uint32_t)*number;
  }
  ctx_map_free(tree->arena, &numbers);
}

/* Chunks differ by at most one access. */
static void begin_chunk(struct pass *pass) {
  uint64_t all = pass->survey->trace.accesses;
  pass->left = all / pass->wanted + (pass->survey->chunk_count < all % pass->wanted);
  pass->chunk = (struct ctx_chunk){.accesses = pass->left};
}

__attribute__((noinline)) static void end_chunk(struct pass *pass, uint32_t thread) {
  struct ctx_survey *survey = pass->survey;
  uint64_t most = 0;
  for (uint32_t i = 0; i < survey->tree->profile->context_count; i++) {
    uint64_t count = survey->sites[i].accesses - pass->earlier[i];
    if (count)
      pass->earlier[i] += count;
    if (count > most) {
      most = count;
      pass->chunk.context = i;
    }
  }
  pass->chunk.thread = thread;
  pass->chunk.distinct = ctx_distinct_take(pass->distinct);
  if (survey->chunk_count < pass->wanted)
    survey->chunks[survey->chunk_count++] = pass->chunk;
  begin_chunk(pass);
}

static void add_to_peak(struct ctx_peak *peak, uint64_t event, uint64_t cost) {
  if (peak->current_stretch != event / CTX_STRETCH) {
    peak->current_stretch = event / CTX_STRETCH;
    peak->current_cost = 0;
  }
  if ((peak->current_cost += cost) > peak->cost) {
    peak->cost = peak->current_cost;
    peak->event = event;
  }
}

static void read_block(struct pass *pass, const struct ctx_trace_entry *block) {
  enum { COLD_DISCOUNT = 16 }; /* A first pass over the data is seldom typical. */
  struct ctx_survey *survey = pass->survey;
  struct ctx_replay *replay = survey->replay;
  uint64_t event = block->first_event;
  for (const struct ctx_trace_site *site; (site = ctx_trace_read(&survey->trace.decoder));
       event++) {
    enum ctx_trace_kind kind = ctx_trace_key_kind(site->key);
    uint32_t context = site->context, detail = ctx_trace_key_detail(site->key);
    struct ctx_work *work = &survey->sites[context];
    if (kind >= CTX_TRACE_BRANCH) {
      work->branches++;
      pass->chunk.branches++;
      if (ctx_replay_branch(replay, kind, context, detail)) {
        work->mispredicted++;
        pass->chunk.mispredicted++;
        add_to_peak(&survey->regions[survey->region_of[context]].mispredictions, event, 1);
      }
      continue;
    }
    if (!work->accesses++)
      add_to_peak(&survey->regions[survey->region_of[context]].stalls, event, 1);
    ctx_distinct_add(pass->distinct, site->address);
    if (ctx_replay_access(replay, kind, context, site->address, detail)) {
      const struct ctx_stalls *stalls = &replay->stalls;
      ctx_stalls_add(&work->stalls, stalls);
      pass->chunk.misses++;
      add_to_peak(&survey->regions[survey->region_of[context]].stalls, event,
                  stalls->all - stalls->cold + stalls->cold / COLD_DISCOUNT);
    }
    if (!--pass->left)
      end_chunk(pass, block->thread);
  }
}

static void add_work(struct ctx_work *sum, const struct ctx_work *more) {
  sum->accesses += more->accesses;
  sum->branches += more->branches;
  sum->mispredicted += more->mispredicted;
  sum->instructions += more->instructions;
  ctx_stalls_add(&sum->stalls, &more->stalls);
}

/* The profile counts the instructions of the whole run, of which a sampled or capped trace has only
 * a part. */
static double recorded_share(const struct ctx_survey *survey) {
  const struct ctx_profile_analysis *trace =
      ctx_profile_analysis_named(survey->tree->profile, "trace");
  double counted = 0;
  for (uint32_t row = 0; trace && row < trace->row_count; row++)
    counted += (double)trace->values[(size_t)row * trace->metric_count];
  double recorded = (double)survey->trace.accesses;
  return recorded < counted ? recorded / counted : 1;
}

static void sum_regions(struct ctx_survey *survey) {
  const struct ctx_profile *profile = survey->tree->profile;
  double share = recorded_share(survey);
  for (uint32_t i = 0; i < profile->context_count; i++) {
    struct ctx_work site = survey->sites[i];
    site.instructions = (uint64_t)(share * (double)(profile->contexts[i].instructions % INT64_MAX));
    add_work(&survey->regions[survey->region_of[i]].work, &site);
    add_work(&survey->total, &site);
  }
}

const char *ctx_survey_run(struct ctx_survey *survey, struct ctx_tree *tree, uint32_t chunks) {
  struct ctx_arena *arena = tree->arena;
  struct ctx_trace *trace = &survey->trace;
  uint64_t most = (trace->accesses + SMALLEST_CHUNK - 1) / SMALLEST_CHUNK;
  struct pass pass = {.survey = survey,
                      .earlier = CTX_NEW(arena, uint64_t, tree->profile->context_count),
                      .wanted = chunks <= most ? chunks
                                : most         ? (uint32_t)most
                                               : 1};
  pass.distinct = ctx_distinct_new(arena, trace->accesses / pass.wanted + 1);
  survey->tree = tree;
  survey->sites = CTX_NEW(arena, struct ctx_work, tree->profile->context_count);
  survey->chunks = CTX_NEW(arena, struct ctx_chunk, pass.wanted);
  survey->replay = ctx_replay_new(arena, trace);
  find_regions(survey);
  begin_chunk(&pass);
  for (uint32_t i = 0; i < trace->block_count; i++) {
    if (i && trace->blocks[i].thread != trace->blocks[i - 1].thread)
      ctx_replay_reset(survey->replay);
    const char *error = ctx_trace_load(trace, i);
    if (error)
      return error;
    read_block(&pass, &trace->blocks[i]);
    if ((error = ctx_trace_check_end(trace)))
      return error;
  }
  sum_regions(survey);
  return NULL;
}

void ctx_survey_close(struct ctx_survey *survey) {
  if (survey->replay)
    ctx_replay_free(survey->replay);
  ctx_trace_close(&survey->trace);
}
