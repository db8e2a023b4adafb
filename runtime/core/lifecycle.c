#include "core/lifecycle.h"

#include "core/accesses/hooks.h"
#include "core/accesses/shadow.h"
#include "core/admission.h"
#include "core/clients/clients.h"
#include "core/lock.h"
#include "core/losses.h"
#include "core/objects/shared.h"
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
  ctx_output_init();
  CTX_STORE(ctx_running, true);
}

void ctx_fork_prepare(void) {
  ctx_take_shared_as_read();
  ctx_lock();
}

void ctx_fork_parent(void) { ctx_unlock(); }

void ctx_fork_child(void) {
  ctx_threads_forked();
  ctx_losses_reset();
  ctx_atomics_forked();
  ctx_clients_forked();
  ctx_unlock();
}
