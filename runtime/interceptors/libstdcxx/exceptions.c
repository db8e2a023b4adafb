#include "interceptors/libstdcxx/exceptions.h"

#include "core/clients/sync_events.h"

#include <string.h>

/* The shared exception that this thread's handler holds. */
static _Thread_local uintptr_t caught;

static uintptr_t exception_in(const struct ctx_call *call) {
  return CTX_WANTS(on_sync) && call->pointers & 1 ? *(const uintptr_t *)call->args[0] : 0;
}

static void drop(uintptr_t exception, const struct ctx_call *call) {
  if (exception && CTX_WANTS(on_sync))
    ctx_sync_drop_reference(ctx_exception_count(exception), call->handle);
}

static bool dropping(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  drop(exception_in(call), call);
  return false;
}

/* A future's result has its exception_ptr after its table of methods. */
static bool dropping_result(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  if (CTX_WANTS(on_sync) && call->pointers & 1)
    drop(((const uintptr_t *)call->args[0])[1], call);
  return false;
}

static bool capturing(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  return CTX_WANTS(on_sync);
}

static void captured(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  caught = exception_in(call);
}

static bool rethrowing(const struct ctx_model *model, struct ctx_call *call) {
  ctx_call_unknown(call);
  captured(model, call);
  return false;
}

/* libc++ also rethrows a future's exception from its own code. */
static bool beginning_catch(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  (void)call;
  return CTX_WANTS(on_sync);
}

static void began_catch(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  caught = caught ? caught : call->result;
}

static bool ending_catch(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  drop(caught, call);
  caught = 0;
  return false;
}

const struct ctx_model *ctx_exception_model(const char *symbol) {
  static const struct ctx_model models[] = {
      {.symbol = "_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv", .before = dropping},
      {.symbol = "_ZNSt15__exception_ptr13exception_ptrD1Ev", .before = dropping},
      {.symbol = "_ZNSt13exception_ptrD1Ev", .before = dropping},
      {.symbol = "_ZNSt13exception_ptrD2Ev", .before = dropping},
      {.symbol = "_ZNSt13exception_ptraSERKS_", .before = dropping},
      {.symbol = "_ZNSt13__future_base12_Result_baseD2Ev", .before = dropping_result},
      {.symbol = "_ZSt17current_exceptionv", .before = capturing, .after = captured},
      {.symbol = "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE",
       .before = rethrowing},
      {.symbol = "_ZSt17rethrow_exceptionSt13exception_ptr", .before = rethrowing},
      {.symbol = "__cxa_begin_catch", .before = beginning_catch, .after = began_catch},
      {.symbol = "__cxa_end_catch", .before = ending_catch},
  };
  for (size_t i = 0; i < sizeof models / sizeof *models; i++)
    if (!strcmp(symbol, models[i].symbol))
      return &models[i];
  return NULL;
}
