#include "lifecycle/lifecycle.h"

#include "analyses/waste/waste.h"
#include "core/accesses/dispatch.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/base/watch.h"
#include "core/calls/call.h"
#include "core/clients/clients.h"
#include "core/contexts/thread.h"
#include "core/objects/escape.h"
#include "core/shadow/lent.h"
#include "core/shadow/shadow.h"
#include "interceptors/allocators.h"
#include "lifecycle/choice.h"
#include "lifecycle/output/output.h"
#include "platform/limits.h"

bool ctx_running;

void ctx_start(void) {
  ctx_options_init();
  if (!ctx_shadow_init())
    ctx_chunks = ctx_shadow_table(CTX_CHUNK_COUNT * sizeof *ctx_chunks);
  ctx_analyses_init();
  ctx_options_help();
  ctx_enlarge_main_stack();
  ctx_allocators_init();
  ctx_choice_init();
  ctx_waste_init();
  ctx_watch_init();
  ctx_thread();
  if (!ctx_is_only_thread())
    ctx_expect_concurrent_readers();
  ctx_output_init();
  CTX_STORE(ctx_running, true);
}

void ctx_fork_prepare(void) {
  ctx_take_lent_as_read();   /* A library may have handlers for it. */
  ctx_watch.has_gaps = true; /* The child may read what is dead here. */
  ctx_lock();
}

void ctx_fork_parent(void) { ctx_unlock(); }

void ctx_fork_child(void) {
  ctx_threads_forked();
  ctx_losses_reset();
  ctx_atomics_forked();
  ctx_lent_forked();
  ctx_clients_forked();
  ctx_unlock();
}
