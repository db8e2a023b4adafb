#include "lifecycle/output/collect.h"

#include "analyses/time/time.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/clients/notes.h"
#include "core/clients/tallies.h"
#include "core/contexts/credits.h"
#include "core/contexts/samples.h"
#include "core/shadow/shadow.h"
#include "lifecycle/options/choice.h"
#include "lifecycle/output/clients.h"
#include "lifecycle/output/counted.h"
#include "lifecycle/run/run.h"

static void collect(struct ctx_arena *arena, struct ctx_profile *profile) {
  struct ctx_builder *builder = CTX_NEW(arena, struct ctx_builder, 1);
  ctx_builder_init(builder, arena);
  builder->profile.threads = ctx_thread_count;
  builder->profile.sample = ctx_options.sample;
  struct ctx_paths paths;
  ctx_paths_init(&paths, builder);
  ctx_samples_add_up();
  struct ctx_tree_counts counts = ctx_tree_counts_choose(&paths);
  ctx_counted_collect(&paths, &counts);
  ctx_clients_collect(&paths);
  if (ctx_runs_time())
    ctx_time_collect(&paths, counts,
                     ctx_was_named(CTX_ANALYSIS_time) ? 0
                     : ctx_runs_defaults() ? CTX_ANALYSIS_INCIDENTAL
                                           : CTX_ANALYSIS_INCIDENTAL | CTX_ANALYSIS_QUIET);
  ctx_arena_release_grown(counts.list);
  ctx_tallies_collect(&paths, ctx_watch.analyses);
  ctx_notes_collect(builder);
  if (ctx_has_credited)
    ctx_builder_property(builder, CTX_SAMPLED_PAIRS, "1");
  if (ctx_watch.has_gaps)
    ctx_builder_property(builder, CTX_PARTIAL_RUN, "1");
  struct ctx_losses losses = ctx_losses;
  losses.contexts += counts.merged;
#define CTX_LOSS(name, advice) ctx_builder_loss(builder, #name, advice, losses.name);
#include "core/base/losses.def"
  ctx_clients_record_advice(builder);
  *profile = *ctx_builder_finish(builder);
}

void ctx_collect(struct ctx_arena *arena, struct ctx_profile *profile, bool last) {
  if (last) {
    ctx_watch_end();
    ctx_clients_exit();
    ctx_shadow_release_all();
  }
  /* The lock must not stay held if memory runs out. */
  jmp_buf outer;
  __builtin_memcpy(outer, arena->exhausted, sizeof outer);
  ctx_lock();
  bool is_exhausted = _setjmp(arena->exhausted);
  if (!is_exhausted)
    collect(arena, profile);
  ctx_unlock();
  __builtin_memcpy(arena->exhausted, outer, sizeof outer);
  if (is_exhausted)
    _longjmp(arena->exhausted, 1);
}
