#include "lifecycle/start.h"

#include "analyses/waste/waste.h"
#include "core/accesses/dispatch.h"
#include "core/base/lock.h"
#include "core/base/options.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "core/calls/call.h"
#include "core/clients/clients.h"
#include "core/contexts/thread.h"
#include "core/objects/escape.h"
#include "core/objects/lifetimes.h"
#include "core/objects/thread_locals.h"
#include "core/shadow/shadow.h"
#include "interceptors/allocation/models.h"
#include "interceptors/allocators.h"
#include "interceptors/fortran/models.h"
#include "interceptors/libc/lookup.h"
#include "interceptors/libstdcxx/models.h"
#include "interceptors/openmp/follow.h"
#include "interceptors/other/models.h"
#include "lifecycle/options/choice.h"
#include "lifecycle/options/options.h"
#include "lifecycle/options/registry.h"
#include "lifecycle/output/output.h"
#include "lifecycle/process/process.h"
#include "platform/limits.h"

static void begin_thread(uintptr_t stack, uint64_t size) {
  __ctxsan_delivery.guard =
      0; /* A signal handler may have run already, with another thread's record. */
  ctx_unseen_variables(stack, size);
  ctx_thread_locals_begin();
}

static void add_models(void) {
  static struct ctx_library libraries[] = {
      {ctx_other_model, false, NULL},  {ctx_fortran_model, false, NULL},
      {ctx_openmp_model, false, NULL}, {ctx_libstdcxx_model, false, NULL},
      {ctx_libc_model, false, NULL},   {ctx_allocator_model, true, NULL}};
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
    ctx_add_library(&libraries[i]);
}

void ctx_start(void) {
  ctx_thread_hooks = (struct ctx_thread_hooks){ctx_watch_new_thread, begin_thread};
  add_models();
  ctx_options_init();
  if (!ctx_shadow_init())
    ctx_chunks = ctx_shadow_table(CTX_CHUNK_COUNT * sizeof *ctx_chunks);
  ctx_analyses_init();
  ctx_options_finish();
  ctx_enlarge_main_stack();
  ctx_allocators_init();
  ctx_choice_init();
  ctx_waste_init();
  ctx_watch_init();
  ctx_threads_init();
  if (!ctx_is_only_thread())
    ctx_expect_concurrent_readers();
  ctx_output_init();
  ctx_process_init();
  CTX_STORE(ctx_running, true);
}
