#include "core/lifecycle.h"

#include "core/accesses/hooks.h"
#include "core/accesses/shadow.h"
#include "core/admission.h"
#include "core/calls/call.h"
#include "core/calls/escape.h"
#include "core/clients/clients.h"
#include "core/lock.h"
#include "core/losses.h"
#include "core/objects/lent.h"
#include "core/options/options.h"
#include "core/output/output.h"
#include "core/thread.h"
#include "core/watch.h"
#include "interceptors/allocators.h"
#include "platform/room.h"

bool ctx_running;

void ctx_start(void) {
  ctx_options_init();
  if (!ctx_shadow_init())
    ctx_chunks = ctx_shadow_table(CTX_CHUNK_COUNT * sizeof *ctx_chunks);
  ctx_analyses_init();
  ctx_options_help();
  ctx_enlarge_main_stack();
  ctx_allocators_init();
  ctx_admission_init();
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
